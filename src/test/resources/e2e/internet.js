// The far side of a test's network: files over HTTP and HTTPS, an echo over UDP, and a company's proxy.
// It prints a line for each request, and ends with its stdin.
const dgram = require('dgram');
const fs = require('fs');
const http = require('http');
const https = require('https');
const net = require('net');

const folder = process.argv[2];
const login = `Basic ${Buffer.from('staff:p@ss').toString('base64')}`;

function serve(request, response) {
  const url = new URL(request.url, 'http://base');
  console.log(`${request.method} ${request.headers.host}${url.pathname} ${request.headers['x-api-key'] ?? ''}`.trim());
  if (url.pathname.endsWith('/echo')) {
    response.writeHead(200, { 'x-seen': request.headers['x-api-key'] ?? '' });
    response.write(`${JSON.stringify(request.headers)}\n`);
    request.pipe(response);
  } else if (url.pathname.endsWith('/packed')) {
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(require('zlib').gzipSync(request.headers['x-api-key']));
  } else if (url.pathname.endsWith('/redirect')) {
    response.writeHead(302, { location: 'https://other.test/echo' }).end();
  } else if (url.pathname.endsWith('/reset')) {
    // With no length, so that only the way in which the connection ends tells that this is not all.
    request.socket.write('HTTP/1.1 200 OK\r\n\r\nhalf\n');
    setTimeout(() => request.socket.resetAndDestroy(), 300);
  } else if (url.pathname.endsWith('/stream')) {
    // It never ends, so a proxy that buffers shows nothing.
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n');
    response.on('close', () => console.log('stream closed'));
  } else {
    fs.readFile(`${folder}/files${url.pathname}`, (error, content) => response.writeHead(error ? 404 : 200).end(content));
  }
}

// Sends the request's key as one message, and then each short message back.
function webSocket(request, socket) {
  const accept = require('crypto').createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
  const send = (bytes) => socket.write(Buffer.concat([Buffer.from([0x81, bytes.length]), bytes]));
  console.log(`websocket ${request.headers['x-api-key'] ?? ''}`.trim());
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ${accept.digest('base64')}\r\n\r\n`);
  send(Buffer.from(`key ${request.headers['x-api-key'] ?? 'none'}`));
  socket.on('data', (frame) => send(frame.subarray(6).map((byte, i) => byte ^ frame[2 + (i % 4)]))).on('error', () => {});
}

// It never answers the end of what it is sent.
const deaf = net.createServer({ allowHalfOpen: true }, (socket) => socket.on('error', () => {}).resume());
// It answers with the first line that it is sent, which Node's own server would refuse for bytes past ASCII.
const firstLine = net.createServer((socket) => socket.on('error', () => {}).once('data', (bytes) => {
  socket.end(Buffer.concat([Buffer.from('HTTP/1.1 200 OK\r\n\r\n'), bytes.subarray(0, bytes.indexOf('\r')), Buffer.from('\n')]));
}));

const tls = { key: fs.readFileSync(`${folder}/key.pem`), cert: fs.readFileSync(`${folder}/leaf.pem`) };
function forward(request, response) {
  console.log(`company ${request.url}`);
  if (request.headers['proxy-authorization'] === login) serve(request, response);
  else response.writeHead(407).end();
}

function tunnel(request, client) {
  console.log(`company ${request.url}`);
  if (request.headers['proxy-authorization'] !== login) return client.end('HTTP/1.1 407 Who?\r\n\r\n');
  const server = net.connect(request.url.split(':')[1], '127.0.0.1', () => {
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(server).pipe(client);
  });
  for (const socket of [client, server]) socket.on('error', () => {});
}

// The stand-in for GitHub runs in the test's JVM, which is in another network namespace.
function relayToGitHub(client) {
  const server = net.connect(`${folder}/github.sock`);
  client.setNoDelay().pipe(server).pipe(client);
  client.on('error', () => {}).on('close', () => server.destroy());
  server.on('error', () => client.destroy());
}

const secure = https.createServer(tls, serve).on('upgrade', webSocket);
const [serveHttps] = secure.listeners('secureConnection');
secure.removeAllListeners('secureConnection').on('secureConnection', (socket) => {
  if (/github.*\.com$/.test(socket.servername)) relayToGitHub(socket);
  else serveHttps.call(secure, socket);
});

const company = [http.createServer(forward), https.createServer(tls, forward)].map((server) => server.on('connect', tunnel));
const echo = dgram.createSocket('udp4').on('message', (bytes, from) => {
  console.log('udp');
  echo.send(bytes, from.port, from.address);
});

const listening = [[http.createServer(serve), 80], [http.createServer(serve), 8080], [secure, 443], [deaf, 9], [firstLine, 7], [company[0], 3128], [company[1], 3129]]
  .map(([server, port]) => new Promise((done) => server.listen({ port, host: '0.0.0.0', backlog: 2048 }, done)));
Promise.all([...listening, new Promise((done) => echo.bind(53, done))]).then(() => console.log('ready'));
process.stdin.on('end', () => process.exit()).resume();
