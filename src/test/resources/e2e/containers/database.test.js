// A project's test that needs a database. It has no setting for SandVault or Podman.
const assert = require('assert');
const { once } = require('events');
const net = require('net');
const test = require('node:test');
const { GenericContainer, Wait } = require('testcontainers');

test('the database answers, also on its published port', async (t) => {
  const database = await new GenericContainer(process.env.POSTGRES)
    .withExposedPorts(5432)
    .withCopyContentToContainer([{ content: 'select 6 * 7', target: '/query.sql' }])
    .withWaitStrategy(Wait.forAll([Wait.forLogMessage('ready to accept connections'), Wait.forListeningPorts()]))
    .withStartupTimeout(600_000)
    .start();
  t.after(() => database.stop());

  const { output } = await database.exec(['psql', '-U', 'postgres', '-Atf', '/query.sql']);
  assert.strictEqual(output.trim(), '42');

  // PostgreSQL answers this request for TLS with N.
  const socket = net.connect(database.getMappedPort(5432), database.getHost());
  socket.write(Buffer.from('0000000804d2162f', 'hex'));
  assert.strictEqual(String(await once(socket, 'data')), 'N');
  socket.destroy();
});
