export interface TokenFormat {
  /** As a refusal names it. */
  kind: string;
  /** The fixed texts by which a token is noticed. */
  marks: string[];
  /** How many characters stand before the mark. */
  lead: number;
  /** Sticky, for the whole token. It fails within a bounded stretch, or consumes what it read. */
  pattern: RegExp;
  /** Its length varies, so what matches on one line may still go on in the next. */
  isLong: boolean;
}

const ALNUM = '[A-Za-z\\d]';
const HEX = '[\\da-fA-F]';
const URL_SAFE = '[\\w-]';
const BASE64 = '[A-Za-z\\d+/]';

export const anyOf = (marks: string[]) => marks.map((mark) => mark.replace(/[.+]/g, '\\$&')).join('|');

function format(kind: string, list: string, body: string, { isLong = false, lead = 0 } = {}): TokenFormat {
  const marks = list.split(' ');
  const head = lead === 0 ? '' : `[\\w.~+/-]{${lead}}`;
  return { kind, marks, lead, isLong, pattern: new RegExp(`(?<!${ALNUM})${head}(?:${anyOf(marks)})(?:${body})`, 'y') };
}

const isLong = true;

/** Where one mark begins with another, the longer comes first. Lengths are the shortest that are issued. */
export const TOKEN_FORMATS: readonly TokenFormat[] = [
  format('a Skillog key', 'skl_', `${URL_SAFE}{1,64}_${HEX}{48,}`),
  format('an Anthropic key', 'sk-ant-', `${URL_SAFE}{40,}`, { isLong }),
  format('an OpenAI key', 'sk-proj- sk-svcacct- sk-admin- sk-None-', `${URL_SAFE}{40,}`, { isLong }),
  format('an OpenAI or Alibaba key', 'sk-', `(?:or-v1-)?${ALNUM}{32,}`),
  format('an AWS access key', 'AKIA ASIA ABIA ACCA', `[A-Z\\d]{16}(?!${ALNUM})`),
  format('an AWS Bedrock key', 'ABSK', `${BASE64}{109,}={0,2}`, { isLong }),
  format('a Google API key', 'AIza', `${URL_SAFE}{35,}`),
  format('a Google OAuth secret', 'GOCSPX-', `${URL_SAFE}{28,}`),
  format('a Google access token', 'ya29.', `(?:c\\.)?${URL_SAFE}{40,}`, { isLong }),
  format('an Azure client secret', '7Q~ 8Q~', '[\\w.~-]{30,33}[\\w~-]', { lead: 3 }),
  format('an Azure key', 'JQQJ9', `${ALNUM}{27,31}={0,2}`, { lead: 52 }),
  format('an Azure storage key', '+ASt +ABa ACDb', `${BASE64}{6}==`, { lead: 76 }),
  format('an Alibaba access key', 'LTAI', `${ALNUM}{12,26}(?!${ALNUM})`),
  format('a GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_', `${ALNUM}{36,}`),
  format('a GitHub token', 'github_pat_', '\\w{82,}'),
  format(
    'a GitLab token',
    'glpat- gldt- glrt- glptt- glcbt- glft- glimt- gloas- glsoat- glagent- GR1348941',
    `${URL_SAFE}{20,}(?:(?:\\.[\\da-z]{2})?\\.[\\da-z]{9}\\b)?`,
  ),
  format('a Slack token', 'xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xoxc- xapp-', `\\d${URL_SAFE}{23,}`, { isLong }),
  format('a Slack webhook', 'hooks.slack.com/', `(?:services|workflows|triggers)/${BASE64}{43,}`),
  format('a Stripe key', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', `${ALNUM}{24,}`, { isLong }),
  format('an npm token', 'npm_', `${ALNUM}{36,}`),
  format('a PyPI token', 'pypi-AgE', `${URL_SAFE}{50,}`, { isLong }),
  format('a Hugging Face token', 'hf_ api_org_', `${ALNUM}{34,}`),
  format('a SendGrid key', 'SG.', `${URL_SAFE}{22}\\.${URL_SAFE}{43,}`),
  format('a Twilio key', 'SK', `${HEX}{32}(?!${ALNUM})`),
  format('a Databricks token', 'dapi', `${HEX}{32,}(?:-\\d\\b)?`),
  format('a DigitalOcean token', 'dop_v1_ doo_v1_ dor_v1_', `${HEX}{64,}`),
  format('a Vault token', 'hvs. hvb. hvr.', `${URL_SAFE}{24,}`, { isLong }),
  format('a Shopify token', 'shpat_ shpca_ shppa_ shpss_', `${HEX}{32,}`),
];
