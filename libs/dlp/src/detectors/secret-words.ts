const words = (list: string) => list.split(' ');

/** They name a password wherever they stand, even inside another word, as in `PGPASSWORD`. */
export const PASSWORD_WORDS = [
  ...words('password passwd passphrase passcode passwort pwd kennwort contraseña senha пароль'),
  ...words(
    'requirepass masterauth storepass keypass wachtwoord pswd dbpass sqlpass sshpass userpass rootpass adminpass',
  ),
  ...words('密码 密碼 口令 パスワード 비밀번호'),
  'mot de passe',
];

/** They can name a secret, but have other uses. */
export const KEY_WORDS = [
  ...words('secret token key pass pw psk auth authorization credentials credential signature sig pin'),
  ...words('cookie session sessionid sessid sid _pat bearer 密钥 秘钥 令牌'),
];

/**
 * A piece of each word above that is in Latin letters, of at most four characters.
 * A text with none of them is not searched for the words.
 */
export const SECRET_MARKS = words(
  'pass pw pswd nnwo seña enha htwo secr ntia toke key psk auth sig pin okie sess sid _pat arer',
);

/** Such a piece of each form in `logins.ts`, of each command in `commands.ts`, and of what starts a list of cookies. */
export const LOGIN_MARKS = [
  ...words(':// @tcp tifi arer asic auth okie ntia jdbc chpa ogin etco'),
  ...words('curl http sql iadb ongo shpa is-c osqu zip ldap smbc htpa to-s'),
];
