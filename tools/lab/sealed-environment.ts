/**
 * The whole environment of Terraform or a provider. It inherits nothing, so no real credentials can reach it.
 * `home` is a throw-away folder with a short path, since sockets are made in it.
 */
export function sealedEnvironment(home: string, standinUrl?: string): Record<string, string> {
  return {
    HOME: home,
    TMPDIR: home,
    CHECKPOINT_DISABLE: '1',
    TF_IN_AUTOMATION: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ACCESS_KEY_ID: 'fake',
    AWS_SECRET_ACCESS_KEY: 'fake',
    // These are short-lived Go programs with large heaps: collecting less often makes them much faster.
    GOGC: '400',
    // As the proxy, the stand-in also receives, and refuses, whatever is addressed to any other host.
    ...(standinUrl && { AWS_ENDPOINT_URL: standinUrl, HTTP_PROXY: standinUrl, HTTPS_PROXY: standinUrl }),
  };
}
