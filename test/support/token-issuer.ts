import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

/** An identity provider as a server sees one: a discovery document and a key set. It signs any claims, even bad ones. */
export async function startTokenIssuer() {
  const published = [];
  const http = createServer((request, response) => {
    response.end(
      JSON.stringify(request.url === '/keys' ? { keys: published } : { issuer: url, jwks_uri: `${url}/keys` }),
    );
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const url = `http://127.0.0.1:${http.address().port}`;

  async function signer(alg = 'ES256', isPublished = true) {
    const { privateKey, publicKey } = await generateKeyPair(alg);
    const kid = isPublished ? crypto.randomUUID() : published[0].kid;
    if (isPublished) published.push({ ...(await exportJWK(publicKey)), kid });
    return (claims: object) => new SignJWT(claimsOf(claims)).setProtectedHeader({ alg, kid }).sign(privateKey);
  }
  const claimsOf = (claims: object) => {
    const iat = Math.floor(Date.now() / 1000);
    const user = { email: 'ana@example.com', email_verified: true, hd: 'example.com', groups: ['all', 'staff'] };
    return { iss: url, aud: 'skillog', org: 'acme', ...user, iat, exp: iat + 600, ...claims };
  };
  return { url, http, signer, claimsOf, sign: await signer() };
}
