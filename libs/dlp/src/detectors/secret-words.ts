const words = (list: string) => list.split(' ');

export const PASSWORD_WORDS = [
  ...words('password passwd passphrase passcode passwort pwd kennwort contraseña senha пароль'),
  ...words('密码 密碼 口令 パスワード 비밀번호'),
  'mot de passe',
];

/** They can name a secret, but have other uses. */
export const KEY_WORDS = words('secret token key pass pw psk auth credentials credential sig pin 密钥 秘钥 令牌');

/** A piece of each word above that is in Latin letters. A text with none of them is not searched for the words. */
export const SECRET_MARKS = 'pas pw nnw señ nha cre tok key psk aut sig pin'.split(' ');

/** A URL, `Bearer`, `Authorization`, `Basic`, a command's flag and SQL's `BY '`. */
export const LOGIN_MARKS = ['://', 'bea', 'riz', 'sic', ' -u', '--u', ' -p', "y '"];
