// How the provider makes the versions of a launch template. Source: its internal/service/ec2/ec2_launch_template.go.

/** Each alias for a version, and the attribute of a template that holds the same number. */
export const ALIASES = { $Latest: 'latest_version', $Default: 'default_version' } as const;

export const UPDATES_DEFAULT = 'update_default_version';

/** These say which version is the default, and are in none. */
export const OF_THE_DEFAULT: readonly string[] = [ALIASES.$Default, UPDATES_DEFAULT];

/** An edit of it makes a version, though the plan shows none. */
export const UNPLANNED_CONTENT = 'description';
