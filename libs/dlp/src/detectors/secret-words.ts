const words = (list: string) => list.split(' ');

/** They name a password wherever they stand, even inside another word, as in `PGPASSWORD`. */
export const PASSWORD_WORDS = [
  ...words('password passwd passphrase passcode passwort pwd kennwort contraseña senha пароль'),
  ...words('requirepass masterauth storepass keypass wachtwoord'),
  ...words('密码 密碼 口令 パスワード 비밀번호'),
  'mot de passe',
];

/** They can name a secret, but have other uses. */
export const KEY_WORDS = [
  ...words('secret token key pass pw psk auth authorization credentials credential signature sig pin'),
  ...words('cookie session sessid sid 密钥 秘钥 令牌'),
];

/** A piece of each word above that is in Latin letters. A text with none of them is not searched for the words. */
export const SECRET_MARKS = 'pas pw nnw señ nha htw cre tok key psk aut sig pin kie ssi sid'.split(' ');

/** A piece of each form in `logins.ts`: a URL, `Bearer`, `Basic`, a command's flag, SQL's `BY '` and so on. */
export const LOGIN_MARKS = [
  ...['://', '@tc', 'bea', 'riz', 'sic', 'uth', 'kie', 'tia', "y '", 'y "'],
  ...[' -u', '--u', ' -p', ' -b', ' -w', 's-c', 'o-s'],
];
