/** The data source that wraps the `part`s of user data in a MIME multipart archive. */
export const ARCHIVE_MAKER = 'cloudinit_config';

/** With the one that it superseded. */
export const ARCHIVE_MAKERS: readonly string[] = [ARCHIVE_MAKER, 'template_cloudinit_config'];
