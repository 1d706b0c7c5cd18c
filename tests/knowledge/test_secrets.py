import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lint, permlint

from permlint import data
from permlint.knowledge.secrets import MASK, find, mask

# Assembled here, so that no scanner takes this file for a leak.
RANDOM = "".join(f"{letter}{number}{letter.upper()}" for number, letter in enumerate("qwzkvjhbnmrp"))
PASSWORD = "Tr0ub" + "4dor!9"


def jwt(**claims):
    parts = [json.dumps(part).encode() for part in ({"alg": "HS256"}, claims)]
    return ".".join([*(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts), RANDOM])


ISSUED = [
    *(prefix + RANDOM for prefix in ["ghp_", "github_pat_", "glpat-", "sk-ant-api03-", "sk-proj-", "AIza"]),
    *(prefix + RANDOM for prefix in ["xoxb-", "sk_live_", "sk_test_", "npm_", "hf_", "sbp_", "SG."]),
    "AKIA" + RANDOM[:16].upper(),
    jwt(role="service_role"),
]
WITH_TOKEN = [
    'curl -H "Authorization: Bearer §" https://example.com',
    "curl -H 'authorization: token §'",
    'curl -H "Authorization: §"',
    'curl -H "X-Api-Key: §"',
    'curl -H "x-api-key:§"',
    'curl -H "PRIVATE-TOKEN: §"',
    'curl -H "Cookie: theme=dark; session=§"',
    "curl https://example.com/?page=1&access_token=§&x=1",
    "curl https://example.com/?key=§",
    "curl https://hooks.slack.com/services/§",
    "git clone https://§@example.com/a.git",
    "Bash(export GITHUB_TOKEN=§:*)",
    'AWS_SECRET_ACCESS_KEY="§" aws s3 ls',
    "MAPS_KEY=§ make",
    "echo ${API_TOKEN:-§}",
    '$env:API_KEY = "§"',
    "vercel --token § deploy",
    "tool --api-key=§",
    "aws configure set aws_secret_access_key §",
    '"API_KEY": "§",',
    "  client_secret: §",
    '"AWS_BEARER_TOKEN_BEDROCK": "§"',
    "API_KEY_OPENAI=§ make",
    "STRIPE_SECRET_KEY_LIVE_EU=§ make",
    '"apiKeyHelper": "echo §"',
    """"apiKeyHelper": "printf '%s' '§'\"""",
    "gh secret set DEPLOY --body §",
    'gh secret set DEPLOY -R a/b -b "§"',
    'echo "§" | npx wrangler secret put DEPLOY',
    "wrangler secret put DEPLOY <<< §",
    "wrangler secret put DEPLOY §",
    "printf § | vercel env add DEPLOY production",
    "echo § | gh auth login --with-token",
    "fly secrets set DEPLOY=§",
    "kubectl create secret generic a --from-literal=deploy=§",
    "aws secretsmanager create-secret --name a --secret-string §",
    "az keyvault secret set --name a --value §",
    "ngrok config add-authtoken §",
    "vault login §",
    'curl -H "DD-APPLICATION-KEY: §"',
    'curl -H "X-RapidAPI-Key: §"',
    'curl -H "X-Honeycomb-Auth: §"',
    "-----BEGIN RSA PRIVATE" + " KEY-----\n§\n-----END RSA PRIVATE KEY-----",
]
WITH_PASSWORD = [
    "Bash(curl -u dev:§ https://example.org)",
    'curl -su "dev:§" https://example.org',
    "curl https://example.org --user 'dev:§'",
    "psql postgres://app:§@db.example.com/app",
    "redis-cli -u redis://:§@localhost",
    "Bash(PGPASSWORD=§ psql:*)",
    "Bash(DB_PASS='§' make)",
    "MYSQL_PWD=§ mysql",
    "DB_PASSWORD_RO=§ make",
    '"DB_PASS_REPLICA": "§"',
    "keytool -list -storepass §",
    "openssl pkcs12 -passin pass:§",
    "ldapsearch -x -w §",
    "unzip -P § a.zip",
    "htpasswd -b users me §",
    "smbclient //host/share -U me%§",
    "mysql -u root -p§ app",
    "mysqldump -p'§'",
    "sshpass -p '§' ssh host",
    "docker login -u me -p §",
    "redis-cli -h db -a § ping",
    "tool --password §",
    "tool --db-password=§",
    'echo "§" | sudo -S ls',
    """curl -d '{"user":"a","password":"§"}'""",
    """curl -d "{\\"password\\": \\"§\\"}\"""",
    "sqlcmd -S db -P §",
    "Server=db;Password=§;Database=app",
    "ALTER USER app WITH PASSWORD '§'",
    "the rule `Bash(PASSWORD=§)` is dead",
    'TOKEN="$(curl -d password=§ host)"',
]
LEAKS = [
    *((f"Bash(echo {token})", token) for token in ISSUED),
    *((text.replace("§", RANDOM), RANDOM) for text in WITH_TOKEN),
    *((text.replace("§", PASSWORD), PASSWORD) for text in WITH_PASSWORD),
    *(
        (text.replace("§", password), password)
        for text in ("PGPASSWORD='§' psql", '"DB_PASSWORD": "§"', "curl -u 'dev:§'", "mysql -p'§'")
        for password in (
            "$uperS3cret9x",
            "$unshine1",
            "a$(b9Xk2",
            "@k9Qz2x!",
            "[!k9Qz2x",
            "Xk9$ABCq2",
            "pa$$W0RD7x",
            "[k9Qz2x]7",
            "kx[9fQ2z",
            "*k9Qz2xw",
            "k9*Qz2xw",
        )
    ),
]


@pytest.mark.parametrize(("text", "secret"), LEAKS)
def test_a_secret_is_found_and_nothing_else_is_masked(text, secret):
    [found] = find(text)
    assert found.certain
    assert mask(text) == text.replace(secret, MASK * len(secret))


@pytest.mark.parametrize(("text", "secret"), LEAKS)
def test_a_secret_is_masked_in_json_source(text, secret):
    assert secret not in mask(json.dumps(text))
    assert secret not in mask(json.dumps(json.dumps(text)))


@pytest.mark.parametrize(
    "text",
    [
        'curl -H "Authorization: Bearer $TOKEN"',
        'curl -H "Authorization: Bearer ${input:pat}"',
        'curl -H "Authorization: Bearer YOUR_TOKEN_HERE"',
        'curl -H "Authorization: Bearer <token>"',
        "Bash(curl -H Authorization: Bearer *)",
        "Bash(curl -u *:* *)",
        'curl -u "$USER:$PASSWORD"',
        "Bash(PGPASSWORD=* psql *)",
        "Bash(export TOKEN=:*)",
        "Bash(mysql -u * -p*)",
        "mysql -p app",
        "docker run --name mysql -p3306:3306 mysql",
        "docker run -u 1000:1000 app",
        "rsync -u host:backup2024 .",
        "docker login --password-stdin",
        "Bash(npm run token:refresh)",
        "Bash(npx wrangler secret put:*)",
        'grep "password=" config',
        "export PWD=/srv/app",
        "GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key1.json",
        '"MAX_THINKING_TOKENS": "10000"',
        '"apiKeyHelper": "get-key"',
        '"GITHUB_TOKEN": "ghp_' + "x" * 36 + '"',
        '"API_KEY": "", "DEBUG": "1"',
        "API_KEY=op://vault/item/field",
        "TOKEN=$(gh auth token)",
        "git clone ssh://git@example.com:22/a.git",
        "task-runner-configuration-for-2024",
        "this rule holds a password: move it",
        "unguarded-secret: off",
        'PGPASSWORD="$db_password" psql',
        "PGPASSWORD='*' psql",
        '"API_KEY": "[your key]"',
        '"apiKeyHelper": "echo $ANTHROPIC_KEY"',
        '"CLAUDE_CODE_API_KEY_HELPER_TTL_MS": "3600000"',
        "DB_PASSWORD_FILE=secrets/db1.txt",
        "PASSWORD_HASHER=argon2id",
        "PASSWORD_MAX_AGE=7776000",
        "SECRET_MANAGER_PROJECT=acme2024production",
        'gh secret set DEPLOY --body "$VALUE"',
        "wrangler secret put DEPLOY --env staging2",
        "git show 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "mcp__claude_ai_Atlassian__getJiraIssueTypeMetaWithFields",
        "Read(src/components/OAuth2LoginFormV2/UserAPIClient.tsx)",
    ],
)
def test_what_only_stands_for_a_secret_stays_readable(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "PGPASSWORD=postgres psql",
        "PGPASSWORD='$ecret' psql",
        "db_password_ro=sunshine",
        f"SSH_KEY_FINGERPRINT={RANDOM}",
        f"./deploy.sh {RANDOM}",
        f"./deploy.sh {RANDOM[:15]}/{RANDOM[15:30]}+a==",
        "DATADOG=" + "9fceb02d0ae598e9" * 2,
        "psql postgres://shop:shop@db/shop",
        "psql postgres://shop:shop2024@localhost/shop",
        "mysql -uroot -proot",
        """curl -d '{"password":"Password123!"}'""",
        "JWT_SECRET=test-secret-0123456789abcdef npm test",
        "ANTHROPIC_AUTH_TOKEN=ollama",
        r"grep -E 'password=\S+[0-9]' notes",
        "connect(password=settings.database_password)",
        "AKIA" + "IOSFODNN7EXAMPLE",
        jwt(iss="supabase", role="anon"),
        jwt(iss="supabase-demo", role="service_role"),
    ],
)
def test_a_throw_away_is_masked_but_not_certain(text):
    assert [found.certain for found in find(text)] == [False]


def test_triggers_are_lower_case():
    triggers = [word for shape in data.load("rules/secrets.yaml")["shapes"] for word in shape["triggers"]]
    assert triggers == [word.lower() for word in triggers]


PIECES = [*(text for text, _ in LEAKS), *"\"'\\ \n=:@$*)", "token", "password", "curl -u ", "://", "eyJ", "İ"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map(" ".join))
def test_masking_keeps_the_layout_and_settles_at_once(text):
    masked = mask(text)
    assert [len(line) for line in masked.split("\n")] == [len(line) for line in text.split("\n")]
    assert mask(masked) == masked


def test_a_command_that_is_continued_on_the_next_line():
    password = "Zq81" + "vKw03x"
    assert password not in mask(f"curl -X POST \\\n  -u deploy:{password} \\\n  https://example.com")


@pytest.mark.parametrize(
    "settings",
    [
        {"env": {"AWS_BEARER_TOKEN_BEDROCK": RANDOM}},
        {"env": {"DB_PASSWORD_RO": "k9$QZX2[w*x"}},
        {"apiKeyHelper": f'echo "{RANDOM[:14]}"'},
        {"permissions": {"allow": [f'Bash(gh secret set A --body "{RANDOM[:14]}")']}},
    ],
)
def test_a_lint_reports_it_and_no_command_shows_it(root, settings):
    [found] = lint(root, {".claude/settings.json": settings, "none.json": {}}, "secret-in-settings")
    shown = [found, permlint("--pedantic"), permlint("explain"), permlint("diff", "none.json", found["path"])]
    assert RANDOM[:14] not in str(shown)
    assert "QZX2" not in str(shown)
