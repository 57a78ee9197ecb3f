export interface TokenFormat {
  /** The name that a refusal gives it, such as "a GitHub token". */
  kind: string;
  /** Fixed strings, such as `ghp_`, that the search looks for. No two formats share one. */
  anchors: string[];
  /** How many of the token's characters come before the anchor, which is 0 for a prefix. */
  lead: number;
  /** A sticky pattern for the whole token. To stay linear, it must fail early or else match. */
  pattern: RegExp;
  /** The token's length varies, so a match may still continue on the next line. */
  isLong: boolean;
}

/** Builds a pattern that matches any of these strings, and prefers the longest. */
export const alternationOf = (anchors: string[]) =>
  anchors
    .toSorted((a, b) => b.length - a.length)
    .map((anchor) => anchor.replace(/[.+$]/g, '\\$&'))
    .join('|');

function format(kind: string, list: string, body: string, { isLong = false, lead = 0 } = {}): TokenFormat {
  const anchors = list.split(' ');
  const head = lead === 0 ? '' : `[\\w.~+/-]{${lead}}`;
  return { kind, anchors, lead, isLong, pattern: new RegExp(`${head}(?:${alternationOf(anchors)})(?:${body})`, 'y') };
}

// Builds patterns for a run of at least `min` characters, and at most `max` if it is given. `{8,}`
// would overflow the regex engine's stack on megabytes of text, so `*` is used.
const runOf = (characters: string) => (min: number, max?: number) =>
  max === undefined ? `[${characters}]{${min}}[${characters}]*` : `[${characters}]{${min},${max}}(?![A-Za-z\\d])`;

const alnum = runOf('A-Za-z\\d');
const upper = runOf('A-Z\\d');
const hex = runOf('\\da-fA-F');
const word = runOf('\\w');
const urlSafe = runOf('\\w-');
const base64 = (min: number) => `${runOf('A-Za-z\\d+/')(min)}={0,2}`;
const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';

/** How a private key block starts once it is encoded again, as in a kubeconfig. */
const ENCODED_KEY_OPENINGS = ['', 'RSA ', 'EC ', 'OPENSSH ']
  .map((algorithm) => btoa(`-----BEGIN ${algorithm}PRIVATE KEY`).slice(0, 28))
  .join(' ');

const isLong = true;

/**
 * Each row has a token's kind, its prefixes, and the shortest body that its issuer uses. A skill
 * with such a token is refused, so no row may match an ordinary identifier, hash or public key.
 */
export const TOKEN_FORMATS: readonly TokenFormat[] = [
  // AI providers
  format('an Anthropic key', 'sk-ant-', urlSafe(40), { isLong }),
  format('an OpenAI key', 'sk-proj- sk-svcacct- sk-service- sk-admin- sk-None-', urlSafe(40), { isLong }),
  format('an OpenRouter key', 'sk-or-v1-', alnum(32), { isLong }),
  format('an OpenAI, DeepSeek or Alibaba key', 'sk-', alnum(32)),
  format('an Anyscale key', 'esecret_', alnum(24)),
  format('an Apify token', 'apify_api_', alnum(36)),
  format('a Baidu key', 'bce-v3/ALTAK-', `${alnum(16)}/${hex(40)}`),
  format('a Browserbase key', 'bb_live_', urlSafe(27)),
  format('a Cartesia key', 'sk_car_', urlSafe(20)),
  format('a Cerebras key', 'csk-', alnum(48)),
  format('an E2B key', 'e2b_', hex(40)),
  format('an ElevenLabs key', 'sk_', hex(48)),
  format('a Firecrawl key', 'fc-', hex(32, 32)),
  format('a Gemini key', 'AQ.Ab8', urlSafe(40)),
  format('a Fireworks key', 'fw_', alnum(22)),
  format('a Groq key', 'gsk_', alnum(48)),
  format('a Hugging Face token', 'hf_ api_org_', alnum(34)),
  format('a Jina key', 'jina_', urlSafe(60)),
  format('a Kimi key', 'sk-kimi-', alnum(48)),
  format('a Langfuse key', 'sk-lf-', UUID),
  format('a LangSmith key', 'lsv2_pt_ lsv2_sk_', `${hex(32)}_${hex(10)}`),
  format('a LlamaCloud key', 'llx-', urlSafe(48)),
  format('an NVIDIA key', 'nvapi-', urlSafe(60)),
  format('a Perplexity key', 'pplx-', alnum(48)),
  format('a Pinecone key', 'pcsk_', word(68)),
  format('a Replicate token', 'r8_', urlSafe(37)),
  format('a RunPod key', 'rpa_', alnum(44)),
  format('a Tavily key', 'tvly- tvly-dev- tvly-prod-', alnum(32)),
  format('a Together key', 'tgp_v1_', urlSafe(43)),
  format('a Voyage key', 'pa-', urlSafe(43, 43)),
  format('a Weights & Biases key', 'wandb_v1_', word(70)),
  format('an xAI key', 'xai-', word(70)),

  // Clouds and hosting
  format('an Akamai token', 'akab-', `${alnum(16, 16)}-${alnum(16, 16)}(?!\\.luna)`),
  format('an Alibaba access key', 'LTAI', alnum(12, 26)),
  format('an AWS access key', 'AKIA ASIA ABIA ACCA', upper(16, 16)),
  format('an AWS access key', 'A3T', upper(17, 17)),
  format('an AWS Bedrock key', 'ABSK', base64(109), { isLong }),
  format('an AWS Bedrock key', 'bedrock-api-key-', base64(28), { isLong }),
  format('an AWS session token', 'IQoJb3JpZ2lu FwoGZXIvYXdz', base64(100), { isLong }),
  format('an Azure client secret', 'Q~', '(?<=\\dQ~)[\\w.~-]{30,33}[\\w~-]', { lead: 4 }),
  format('an Azure key', 'JQQJ9', `${alnum(27)}={0,2}`, { lead: 52 }),
  format('an Azure storage key', '+ASt +ABa ACDb', '[A-Za-z\\d+/]{6}==', { lead: 76 }),
  format('a Cloudflare token', 'cfk_ cfut_ cfat_', alnum(48)),
  format('a Cloudflare origin key', 'v1.0-', `${hex(24)}-${hex(146)}`),
  format('a Deno token', 'ddp_ ddw_', alnum(36)),
  format('a DigitalOcean token', 'dop_v1_ doo_v1_ dor_v1_', hex(64)),
  format('a Firebase key', 'APA91b', urlSafe(134)),
  format('a Fly.io token', 'fo1_', urlSafe(43)),
  format('a Fly.io token', 'fm1a_ fm1r_ fm2_', base64(100), { isLong }),
  format('a Google API key', 'AIza', urlSafe(35)),
  format('a Google OAuth secret', 'GOCSPX-', urlSafe(28)),
  format('a Google access token', 'ya29.', `(?:c\\.)?${urlSafe(40)}`, { isLong }),
  format('a Google refresh token', '1//0', urlSafe(40), { isLong }),
  format('a Heroku key', 'HRKU-', urlSafe(36)),
  format('a Netlify token', 'nfp_ nfc_ nfo_ nfu_ nfb_', alnum(36)),
  format('an OpenShift token', 'sha256~', urlSafe(43)),
  format('a Render key', 'rnd_', alnum(28)),
  format('a Salad key', 'salad_cloud_', word(20)),
  format('a Scalingo token', 'tk-us-', urlSafe(48)),
  format('a Tailscale key', 'tskey-', `[a-z]{2,20}-\\w{8,40}-${word(16)}`),
  format('a Tencent Cloud key', 'AKID', alnum(32, 32)),
  format('a Vercel token', 'vcp_ vci_ vca_ vcr_ vck_', alnum(24)),
  format('a Volcengine key', 'AKLT', alnum(40)),
  format('a Yandex Cloud key', 'AQVN', urlSafe(35)),
  format('a Yandex token', 'y0_ y1_ y2_ y3_', urlSafe(55)),

  // Code, builds and packages
  format('an Artifactory token', 'AKCp cmVmd', alnum(59)),
  format('an Atlassian token', 'ATATT ATCTT', `${urlSafe(100)}(?:=${hex(8)})?`, { isLong }),
  format('a Bitbucket token', 'ATBB BBDC-', `${urlSafe(28)}(?:[+/][\\w+/-]*)?`),
  format('a Buildkite token', 'bkua_ bkaa_ bkar_ bkct_ bkpt_ bkps_', alnum(40)),
  format('a CircleCI token', 'CCIPAT_', word(60)),
  format('a Clojars token', 'CLOJARS_', alnum(60)),
  format('a crates.io token', 'cio', alnum(32, 32)),
  format('a Docker token', 'dckr_pat_ dckr_oat_', urlSafe(27)),
  format('a Docker Swarm token', 'SWMTKN-1- SWMKEY-1-', runOf('\\w+/-')(43)),
  format('a GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_', alnum(36)),
  format('a GitHub token', 'github_pat_', word(82)),
  format(
    'a GitLab token',
    'glpat- gldt- glrt- glrtr- glwt- glptt- glcbt- glft- glffct- glimt- gloas- glsoat- glagent- GR1348941',
    `${urlSafe(20)}(?:(?:\\.[\\da-z]{2})?\\.[\\da-z]{9}\\b)?`,
  ),
  format('a Harness key', 'pat. sat.', `[\\w-]{22}\\.${alnum(24, 24)}\\.${alnum(20)}`),
  format('an Infracost key', 'ico-', alnum(32, 32)),
  format('an npm token', 'npm_', alnum(36)),
  format('a NuGet key', 'oy2', '[a-z\\d]{43}\\b'),
  format('an Octopus Deploy key', 'API-', upper(26)),
  format('a Postman key', 'PMAK-', `${hex(24)}-${hex(34)}`),
  format('a Postman key', 'PMAT-', upper(26)),
  format('a Prefect key', 'pnu_ pnb_', alnum(36)),
  format('a Pulumi token', 'pul-', hex(40)),
  format('a PyPI token', 'pypi-AgE', urlSafe(50), { isLong }),
  format('a RubyGems key', 'rubygems_', hex(48)),
  format('a Snyk token', 'snyk_uat. snyk_sat.', `${alnum(8, 8)}\\.${urlSafe(40)}(?:\\.${urlSafe(20)})?`),
  format('a Sonar token', 'squ_ sqp_ sqa_ sqco_', alnum(40)),
  format('a Sourcegraph token', 'sgp_ slk_', `(?:${hex(16, 16)}_|local_)?${hex(40)}`),
  format('a Terraform token', '.atlasv1.', runOf('\\w=-')(60), { lead: 14 }),

  // Databases and monitoring
  format('an Aiven password', 'AVNS_', urlSafe(19)),
  format('a ClickHouse key', '4b1d', `(?![\\da-f]{38})${alnum(38, 38)}`),
  format('a Databricks token', 'dapi', `${hex(32)}(?:-\\d\\b)?`),
  format('a Dynatrace token', 'dt0c01. dt0s01. dt0s02. dt0s16.', `${alnum(8, 24)}\\.${alnum(64)}`),
  format('a Grafana token', 'glc_ eyJrIjoi', base64(32), { isLong }),
  format('a Grafana token', 'glsa_', word(41)),
  format('a Honeycomb key', 'hcaik_ hcxik_ hcamk_ hcxmk_', alnum(58)),
  format('a Rootly key', 'rootly_', hex(64)),
  format('a Neon password', 'npg_', alnum(12, 12)),
  format('a Neon key', 'napi_', alnum(60)),
  format('a New Relic key', 'NRAK- NRAA- NRII- NRIQ-', urlSafe(25)),
  format('a New Relic key', 'NRAL', '\\b', { lead: 36 }),
  format('a PlanetScale token', 'pscale_tkn_ pscale_oauth_ pscale_pw_', `${runOf('\\w=.-')(31)}[\\w=-]`),
  format('a PostHog key', 'phx_ phs_ pha_ phr_', word(43)),
  format('a Sentry token', 'sntryu_ sntrya_ sntryi_', hex(64)),
  format('a Sentry token', 'sntrys_', runOf('\\w+/=')(64), { isLong }),
  format('a Supabase token', 'sbp_ sbp_oauth_ sbp_v0_', alnum(40)),
  format('a Supabase key', 'sb_secret_', urlSafe(31)),
  format('a Xata key', 'xau_', alnum(32)),

  // Stores of secrets
  format('a Skillog key', 'skl_', `[\\w-]{1,64}_${hex(48)}`),
  format("a Skillog catalog's address", 'skc_', `[\\w-]{1,64}_${hex(48)}`),
  format('a JWT in base64', 'ZXlKaGJHY2lPaU ZXlKMGVYQWlPaU ZXlKcmFXUWlPaU', base64(80), { isLong }),
  format('a 1Password secret key', 'A3-', `${upper(6, 6)}-(?:${upper(5, 11)}-){3,4}${upper(5, 5)}`),
  format('a 1Password token', 'ops_eyJ', `${runOf('\\w+/-')(100)}={0,3}`, { isLong }),
  format('an age key', 'AGE-SECRET-KEY-1', upper(58)),
  format('a private key in base64', ENCODED_KEY_OPENINGS, base64(100), { isLong }),
  format('a Doppler token', 'dp.pt. dp.st. dp.ct. dp.sa. dp.scim. dp.audit.', `(?:[\\w-]{2,35}\\.)?${alnum(40)}`),
  format('a Vault token', 'hvs. hvb. hvr.', urlSafe(24), { isLong }),
  format('a Vault token', 's.', `(?=[A-Za-z]{0,23}\\d)${alnum(24, 24)}(?![(_])`),

  // Chat and mail
  format('a Brevo key', 'xkeysib- xsmtpsib-', `${hex(64)}-${alnum(16)}`),
  format('a Discord bot token', 'MT Mj Mz ND NT Nj Nz OD OT', `${alnum(22, 26)}\\.[\\w-]{6}\\.${urlSafe(27)}`),
  format('a Discord webhook', 'discord.com/api/webhooks/ discordapp.com/api/webhooks/', `\\d{17,20}/${urlSafe(60)}`),
  format('a Facebook token', 'EAA', `(?<![+/]EAA)[B-Z]${alnum(90, 400)}(?![+/=])`),
  format('an Instagram token', 'IGQV IGQW IGAA', `(?<![+/].{4})${urlSafe(100, 400)}(?![\\w+/=-])`),
  format('a Klaviyo key', 'pk_', `(?:${alnum(6, 6)}_)?${hex(34, 34)}`),
  format('a Mailchimp key', '-us', `(?<=[\\da-f]{32}-us)\\d{1,2}(?![\\w-])`, { lead: 32 }),
  format('a MailerSend token', 'mlsn.', hex(64)),
  format('a Mailgun key', 'key-', `(?<![-_:/]key-)${hex(32, 32)}`),
  format('a Resend key', 're_', `${alnum(8, 8)}_${alnum(24, 24)}`),
  format('a SendGrid key', 'SG.', `[\\w-]{20,24}\\.${urlSafe(39)}`),
  format(
    'a Slack token',
    'xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xoxc- xoxe.xoxb- xoxe.xoxp- xapp-',
    `(?:\\d${urlSafe(23)}|${alnum(24)})`,
    { isLong },
  ),
  format('a Slack webhook', 'hooks.slack.com/', `(?:services|workflows|triggers)/${base64(43)}`),
  format('a Teams webhook', 'webhook.office.com/webhookb2/', `[\\w@-]{73}/IncomingWebhook/${runOf('\\w/-')(69)}`),
  format('a Telegram bot token', 'AA', `(?<=\\d{6}:AA)${urlSafe(32)}`),
  format('a Twilio key', 'SK', hex(32, 32)),

  // Payments and shipping
  format('an Amazon MWS token', 'amzn.mws.', UUID),
  format('a Braintree token', 'access_token$production$', `${alnum(16, 16)}\\$${hex(32)}`),
  format('a Duffel token', 'duffel_test_ duffel_live_', runOf('\\w=-')(43)),
  format('an EasyPost key', 'EZAK EZTK', alnum(54)),
  format('a Flutterwave key', 'FLWSECK- FLWSECK_TEST-', `${alnum(12)}(?:-X)?`),
  format('a Flexport token', 'shltm_', urlSafe(40)),
  format('a Mercado Pago token', 'APP_USR-', `\\d{10,20}-\\d{6}-${hex(32)}-\\d{6,12}`),
  format('a Paddle key', 'pdl_live_apikey_ pdl_sdbx_apikey_', word(53)),
  format('a Pagar.me key', 'ak_live_', alnum(30)),
  format('a Plaid token', 'access-sandbox- access-development- access-production-', UUID),
  format('a Ramp secret', 'ramp_sec_', alnum(48)),
  format('a Razorpay key', 'rzp_live_', alnum(14)),
  format('a Shippo token', 'shippo_live_ shippo_test_', hex(40)),
  format('a Shopify token', 'shpat_ shpca_ shppa_ shpss_', hex(32)),
  format('a Square token', 'sq0atp- sq0csp-', urlSafe(22)),
  format('a Square token', 'EAAA', `(?<![+/]EAAA)(?!AA)[\\w-]{60}(?![\\w+/=-])`),
  format('a Stripe key', 'sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_', alnum(24), { isLong }),

  // Other services
  format('a 42 secret', 's-s4t2ud- s-s4t2af-', hex(64)),
  format('an Adafruit key', 'aio_', alnum(28, 28)),
  format('an Adobe secret', 'p8e-', urlSafe(32)),
  format('an Airtable token', 'pat', `${alnum(14, 14)}\\.${hex(64)}`),
  format(
    'an Authress key',
    'sc_ ext_ scauth_ authress_',
    `${alnum(5, 30)}\\.${alnum(4, 6)}\\.acc[-_][a-z\\d-]{10,32}\\.[\\w+/=-]{30,256}`,
  ),
  format('a Contentful token', 'CFPAT-', urlSafe(43)),
  format('a Defined Networking key', 'dnkey-', runOf('\\w=-')(79)),
  format('a Dropbox token', 'sl. sl.u.', urlSafe(130), { isLong }),
  format('a Figma token', 'figd_ figp_', urlSafe(40)),
  format('a Frame.io token', 'fio-u-', runOf('\\w=-')(64)),
  format('a HubSpot token', 'pat-na1- pat-na2- pat-eu1-', UUID),
  format('a Linear key', 'lin_api_ lin_oauth_', alnum(40)),
  format('a Mapbox token', 'sk.eyJ', `${urlSafe(40)}\\.${urlSafe(20)}`),
  format('a MaxMind key', '_mmk', '\\b', { lead: 36 }),
  format('a Notion token', 'ntn_ secret_', alnum(43)),
  format('a ReadMe key', 'rdme_', alnum(70)),
  format('a Salesforce token', '5Aep861', `${runOf('\\w.=')(79)}[\\w=]`),
  format('a Salesforce token', '00D', `${alnum(12, 15)}!${runOf('\\w.')(79)}\\w`),
  format('a SettleMint token', 'sm_pat_ sm_aat_ sm_sat_', alnum(16)),
  format('a Voiceflow key', 'VF.DM. VF.WS.', `${hex(24, 24)}\\.${alnum(16)}`),
  format('a Typeform token', 'tfp_', word(40)),
  format('a Zapier webhook', 'hooks.zapier.com/hooks/catch/', `\\d{5,10}/${alnum(6)}`),
  format('a Zoho token', '1000.', `${hex(32, 32)}\\.${hex(32, 32)}`),
];
