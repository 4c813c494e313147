// Terraform decodes a provider's whole schema on every command, which for AWS takes seconds. This proxy cuts the
// schema down to the types in use and remembers it. Every other call passes through unread.
import { once } from 'node:events';
import { connect, createServer, type ClientHttp2Session, type OutgoingHttpHeaders } from 'node:http2';
import { createConnection } from 'node:net';
import { buffer } from 'node:stream/consumers';
import protobuf from 'protobufjs/minimal';

interface Reply {
  readonly body: Buffer;
  readonly trailers: OutgoingHttpHeaders;
}

export interface SchemaFilter {
  readonly socket: string;
  close(): void;
}

const SERVICE = '/tfplugin5.Provider/';
/** For each reply that describes every type, the numbers of its fields that are maps by type (tfplugin5.proto). */
const FIELDS_BY_TYPE = new Map([
  [`${SERVICE}GetSchema`, [2, 3, 7, 8, 9, 11]],
  [`${SERVICE}GetResourceIdentitySchemas`, [1]],
]);
/** A gRPC message starts with a compression flag and a 32-bit length. */
const PREFIX_LENGTH = 5;
const UNIMPLEMENTED: Reply = { body: Buffer.alloc(0), trailers: { 'grpc-status': '12' } };

export async function filterSchema(providerSocket: string, types: ReadonlySet<string>): Promise<SchemaFilter> {
  const provider = connect('http://localhost', {
    createConnection: () => createConnection(providerSocket),
    maxSessionMemory: 1000,
  });
  // A broken connection fails each request, and Terraform then reports it.
  provider.on('error', () => undefined);
  const remembered = new Map<string, Promise<Reply>>();

  function answer(method: string, body: Buffer): Promise<Reply> | Reply {
    // The plugin system's own services would stream for ever, or shut the shared provider down.
    if (!method.startsWith(SERVICE)) return UNIMPLEMENTED;
    const fields = FIELDS_BY_TYPE.get(method);
    if (!fields) return forward(provider, method, body);
    const reply = remembered.get(method) ?? forward(provider, method, body).then((all) => keepOnly(types, fields, all));
    remembered.set(method, reply);
    return reply;
  }

  const server = createServer((request, response) => {
    buffer(request)
      .then((body) => answer(request.url, body))
      .then(({ body, trailers }) => {
        response.addTrailers(trailers);
        response.writeHead(200, { 'content-type': 'application/grpc' }).end(body);
      })
      .catch(() => response.destroy());
  });
  const socket = `${providerSocket}-filtered`;
  await once(server.listen(socket), 'listening');
  return {
    socket,
    close: () => {
      server.close();
      provider.destroy();
    },
  };
}

async function forward(provider: ClientHttp2Session, method: string, body: Buffer): Promise<Reply> {
  const trailers: OutgoingHttpHeaders = {};
  const keepStatus = (headers: OutgoingHttpHeaders): void => {
    for (const name of ['grpc-status', 'grpc-message']) if (name in headers) trailers[name] = headers[name];
  };
  const stream = provider.request({
    ':method': 'POST',
    ':path': method,
    'content-type': 'application/grpc',
    te: 'trailers',
  });
  stream.on('response', keepStatus).on('trailers', keepStatus).end(body);
  return { body: await buffer(stream), trailers };
}

function keepOnly(types: ReadonlySet<string>, mapFields: readonly number[], reply: Reply): Reply {
  if (reply.body.length === 0) return reply;
  const message = reply.body.subarray(PREFIX_LENGTH);
  const reader = protobuf.Reader.create(message);
  const kept: Buffer[] = [];
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const tag = reader.uint32();
    const isMapEntry = mapFields.includes(tag >>> 3);
    if (!isMapEntry) reader.skipType(tag & 7);
    if (!isMapEntry || types.has(keyOf(reader.bytes()))) kept.push(message.subarray(start, reader.pos));
  }
  const body = Buffer.concat([Buffer.alloc(PREFIX_LENGTH), ...kept]);
  body.writeUInt32BE(body.length - PREFIX_LENGTH, 1);
  return { ...reply, body };
}

function keyOf(mapEntry: Uint8Array): string {
  const reader = protobuf.Reader.create(mapEntry);
  reader.uint32();
  return reader.string();
}
