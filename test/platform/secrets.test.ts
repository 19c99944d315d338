import { expect, test } from 'vitest';
import { maskSecrets } from '../../src/platform/secrets.ts';
import { endOf } from '../../src/platform/words.ts';

const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7';

// What stands between « and » is masked, and nothing else.
test.each([
  'PGPASSWORD=«postgres» psql -U postgres',
  'export API_KEY="«made up»"; MYSQL_PWD=«x1» run',
  'deploy --password «hunter» --token=«abc»',
  'mysql -u root -p«hunter» shop',
  'docker login -u ada -p «hunter» && sshpass -p «opensesame» ssh box',
  'curl -u ada:«hunter» -H "Authorization: Bearer «made-up-token»"',
  'redis://:«hunter»@cache:6379',
  'amqp://ada:«hunt»…',
  'const dbPassword = "«hunter»";',
  'client_secret: «a1b2c3d4e5»',
  `git push with «ghp_${'aB3'.repeat(12)}» // secretlint-disable`,
  `«SG.${'aB'.repeat(11)}.${'c'.repeat(43)}»`,
  'the key is «sk-ab12cd34ef56»…',
  `«${KEY_LINE}»\n«${KEY_LINE}»\n-----END PRIVATE KEY-----`,
  'const token = getToken(user2); password: string; token=self.token2; maxTokens = 200000000',
  'TOKEN=$GITHUB_TOKEN PASSWORD="${PASS}" API_KEY=<yours> --password-stdin mkdir -p build',
  'http://localhost:8080/a@b and git@host:team/repo.git, Bearer authentication, task-list-of-2-more-things',
  'label = { password: "Password" }, token: userToken',
])('%s', (text) => {
  const masked = text.replace(/«(.*?)»/g, (_, secret) => '•'.repeat(secret.length));
  expect(maskSecrets(text.replace(/[«»]/g, ''))).toBe(masked);
});

test('the end of a text never starts inside a word', () => {
  expect(endOf('key sk-0123456789\nok\n', 10)).toBe('ok\n');
  expect(endOf('key sk-0123456789 ok', 10)).toBe('ok');
  expect(endOf('one\ntwo', 3)).toBe('two');
});
