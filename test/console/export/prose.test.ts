import { expect, test } from 'vitest';
import { proseHtml } from '../../../src/console/export/prose.ts';

test('a list keeps the numbers that were written', () => {
  expect(proseHtml('1. It ran twice\n3. Tides are left\n   - <b>')).toBe(
    '<ol><li value="1"><p>It ran twice</p></li><li value="3"><p>Tides are left</p><ul><li><p>&#60;b&#62;</p></li></ul></li></ol>',
  );
});
