// Serves the repositories in a folder over HTTPS with git http-backend, for scripts/bench.
// Usage: node git-server.js ADDRESS FOLDER KEY CERTIFICATE
const { spawn } = require('node:child_process');
const { readFileSync } = require('node:fs');
const https = require('node:https');

const [address, folder, key, certificate] = process.argv.slice(2);

function serve(request, response) {
    if (!request.headers.authorization) {
        response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end();
        return;
    }
    const [path, query = ''] = request.url.split('?');
    const backend = spawn('git', ['http-backend'], {
        stdio: ['pipe', 'pipe', 'inherit'],
        env: {
            PATH: process.env.PATH, GIT_PROJECT_ROOT: folder, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'bench',
            REQUEST_METHOD: request.method, PATH_INFO: path, QUERY_STRING: query, CONTENT_TYPE: request.headers['content-type'] ?? '',
        },
    });
    request.pipe(backend.stdin);
    // The replies to a push are short.
    const pieces = [];
    backend.stdout.on('data', (piece) => pieces.push(piece)).on('end', () => {
        const reply = Buffer.concat(pieces);
        const end = reply.indexOf('\r\n\r\n');
        response.writeHead(200, reply.toString('latin1', 0, end).split('\r\n').flatMap((line) => line.split(': ')));
        response.end(reply.subarray(end + 4));
    });
}

https.createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, serve).listen(443, address, () => console.log('ready'));
