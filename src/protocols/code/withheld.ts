import { statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { onDisk } from '../../platform/file-names.ts';
import { readFromGit } from '../../platform/git.ts';
import { gitFolder, worktreeTop } from '../../platform/repository.ts';

// The files whose content we never keep, wherever we meet it. Their names are enough.

export const WITHHELD = ['ignored', 'private', 'filtered', 'credentials'] as const;
export type Withheld = (typeof WITHHELD)[number];

const CREDENTIALS = [
  /(^|\.)env(rc)?(\.[\w.-]+)?$/,
  /^\.(npmrc|pypirc|netrc|pgpass|my\.cnf|htpasswd|git-credentials|dockercfg|dev\.vars|vault.pass\w*)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)\w*$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|ovpn)(\.(json|bak|backup))?$/,
  /(^|[._-])(secrets?|credentials?|passwords?|service.?account[\w-]*|kubeconfig)(\.(local|prod\w*|dev\w*|staging))?(\.(json|ya?ml|toml|ini|txt|cfg|conf|properties|csv))?$/,
];
const TEMPLATE_OR_CODE =
  /[._-](example|sample|template|dist|defaults?|schema)\b|\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|php|cs|c|h|cpp|sh|exs?|md)$/;

/** By its name alone, as `.env` or `id_rsa`, and not `.env.example` or `env.ts`. */
export function isNamedAsCredentials(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return CREDENTIALS.some((pattern) => pattern.test(name)) && !TEMPLATE_OR_CODE.test(name);
}

/** A key file under any name. Source that quotes a key among its code is not one. */
export function isMadeOfCredentials(text: string): boolean {
  return /^(\s*|\{[^]{0,600}"private_key":\s*")-----BEGIN [A-Z ]*PRIVATE KEY/.test(text.slice(0, 1000));
}

function isOwnersAlone(path: string): boolean {
  return ((attempt(() => statSync(onDisk(path)).mode) ?? 0o044) & 0o044) === 0;
}

/** Whether it, or a folder above it, was closed to other users on purpose. Under a strict umask all files are. */
export function isPrivate(folder: string, path: string): boolean {
  for (let place = path; place !== dirname(place); place = dirname(place)) {
    if (!isOwnersAlone(join(folder, place))) continue;
    const top = worktreeTop(folder);
    return top === null || !isOwnersAlone(join(gitFolder(top), 'HEAD'));
  }
  return false;
}

/** All the reasons, for one file by its absolute path. It asks git twice. */
export function isWithheldFile(file: string): boolean {
  if (isNamedAsCredentials(file)) return true;
  const top = worktreeTop(dirname(file));
  if (top === null) return isOwnersAlone(file);
  const path = `./${relative(top, file)}`;
  const filter = readFromGit(top, ['check-attr', '-z', 'filter', '--', path])?.toString().split('\0')[2];
  const isFiltered = !/^(unspecified|unset|set)$/.test(filter ?? 'unset');
  return isFiltered || isPrivate(top, path) || readFromGit(top, ['check-ignore', '--', path]) !== null;
}
