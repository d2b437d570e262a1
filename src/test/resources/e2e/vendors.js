// A company's proxy on loopback, behind which stand the services of Anthropic, ChatGPT and GitHub Copilot.
// They check credentials, and pass requests for a model on to the scripted one at argv[2].
// Takes key.pem and leaf.pem from the working folder. Prints its address, then a line for each request.
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');

const [model, claudeToken, apiKey, copilotToken] = process.argv.slice(2);

const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const accessToken = (turn) =>
  `${part({ alg: 'none' })}.${part({ turn, 'https://api.openai.com/auth': { chatgpt_account_id: 'account-1' } })}.real-secret`;
// The login that a test stores is that of turn 0, whose access token has expired.
let turn = 0;

const codexModel = {
  slug: 'model-of-the-plan',
  display_name: 'model-of-the-plan',
  base_instructions: 'Work.',
  supported_reasoning_levels: [],
  shell_type: 'unified_exec',
  visibility: 'list',
  supported_in_api: true,
  priority: 1,
  support_verbosity: false,
  truncation_policy: { mode: 'tokens', limit: 10000 },
  experimental_supported_tools: [],
};
const copilotModel = {
  id: 'claude-sonnet-5',
  name: 'claude-sonnet-5',
  model_picker_enabled: true,
  policy: { state: 'enabled' },
  supported_endpoints: ['/chat/completions'],
  capabilities: {
    type: 'chat',
    family: 'claude-sonnet-5',
    limits: { max_prompt_tokens: 128000, max_context_window_tokens: 128000, max_output_tokens: 4000 },
    supports: { tool_calls: true, streaming: true },
  },
};

// Each gives a status with a JSON body, or the scripted model's path.
const hosts = {
  'api.anthropic.com': ({ headers, bearer, path }) => {
    const subscribed = bearer === claudeToken && /\boauth-/.test(headers['anthropic-beta']);
    if (headers['x-api-key'] ? headers['x-api-key'] !== apiKey : !subscribed) return [401];
    return path === '/v1/messages' ? path : [404];
  },
  'chatgpt.com': ({ headers, bearer, path }) => {
    if (turn === 0 || bearer !== accessToken(turn) || headers['chatgpt-account-id'] !== 'account-1') {
      return [401, { error: { code: 'token_expired' } }];
    }
    if (path === '/backend-api/codex/models') return [200, { models: [codexModel] }];
    return path === '/backend-api/codex/responses' ? '/v1/responses' : [404];
  },
  'auth.openai.com': ({ path, body }) => {
    if (path !== '/oauth/token') return [404];
    const grant = JSON.parse(body);
    if (grant.client_id !== 'app_EMoamEEZ73f0CkXaXp7hrann' || grant.grant_type !== 'refresh_token') return [400];
    if (grant.refresh_token !== `refresh-${turn}-real-secret`) return [401, { error: { code: 'refresh_token_reused' } }];
    turn += 1;
    return [200, { access_token: accessToken(turn), refresh_token: `refresh-${turn}-real-secret` }];
  },
  'api.github.com': ({ bearer, path }) => {
    if (bearer !== copilotToken) return [401];
    if (path === '/copilot/mcp_registry') return [200, { mcp_registries: [] }];
    const user = { login: 'octocat', copilot_plan: 'business', chat_enabled: true, cli_enabled: true, is_mcp_enabled: true };
    return path === '/copilot_internal/user' ? [200, { ...user, endpoints: { api: 'https://api.business.githubcopilot.com' } }] : [404];
  },
  'api.githubcopilot.com': ({ headers, bearer, path }) => {
    if (bearer !== copilotToken) return [401];
    if (!headers['copilot-integration-id']) return [400];
    if (path === '/models') return [200, { data: [copilotModel] }];
    return path === '/chat/completions' ? '/v1/chat/completions' : [404];
  },
};

const options = { key: fs.readFileSync('key.pem'), cert: fs.readFileSync('leaf.pem') };
const services = https.createServer(options, async (request, response) => {
  const { headers, method } = request;
  const body = Buffer.concat(await request.toArray());
  // Some servers behind a reverse proxy take the path from this header.
  const path = (headers['x-original-url'] ?? request.url).replace(/\?.*/, '');
  const bearer = headers.authorization?.replace(/^bearer /i, '');
  const answer = hosts[headers.host]?.({ headers, bearer, path, body }) ?? [404];
  const isForModel = typeof answer === 'string';
  console.log(`${isForModel ? 200 : answer[0]} ${headers.host}${path} ${headers['x-api-key'] ?? bearer ?? 'nothing'}`);
  if (isForModel) {
    const onward = http.request(model + answer, { method }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    onward.on('error', () => response.destroy()).end(body);
  } else {
    response.writeHead(answer[0], { 'content-type': 'application/json' }).end(JSON.stringify(answer[1] ?? {}));
  }
});
const server = http.createServer().on('connect', (_, socket) => {
  socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
  services.emit('connection', socket);
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
// An agent that exits cuts its requests short.
process.on('unhandledRejection', (error) => console.error(error));
process.stdin.on('end', () => process.exit()).resume();
