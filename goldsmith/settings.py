"""Settings come from the environment. docs/running.md lists the variables."""

import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from goldsmith.data_directory import data_directory, stored_secret_key

env = environ.Env()

DATA_DIRECTORY = data_directory()
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret_key(DATA_DIRECTORY)
DEBUG = env.bool("GOLDSMITH_DEBUG", False)

# The address at which people reach the site, where that is not this machine's own.
SITE_URL = env.str("GOLDSMITH_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https:")
# Cookies ignore ports, so the usual names would clash with other Django sites on this machine.
SESSION_COOKIE_NAME = "goldsmith_session"
CSRF_COOKIE_NAME = "goldsmith_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {"default-src": [SELF], "base-uri": [NONE], "form-action": [SELF], "frame-ancestors": [NONE]}
}

INSTALLED_APPS = [
    "annotate",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotate.views.middleware.refuse_large_requests",
    "annotate.views.middleware.keep_pages_private",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "goldsmith.urls"
WSGI_APPLICATION = "goldsmith.wsgi.application"

# A checkout keeps templates and static files at its top; a wheel keeps them inside the app.
_ROOT = Path(__file__).resolve().parent.parent
_IS_CHECKOUT = not (_ROOT / "annotate" / "templates").is_dir()
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ROOT / "templates"] if _IS_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "annotate.templatetags.figures",
                "annotate.templatetags.mentions",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
        },
    }
]
FORM_RENDERER = "annotate.views.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ROOT / "static"] if _IS_CHECKOUT else []
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIRECTORY / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 500


def _sqlite() -> dict[str, Any]:
    version = sqlite3.sqlite_version_info
    # In other versions, two connections that write at once can corrupt a database in WAL mode.
    wal_is_safe = version >= (3, 51, 3) or version in {(3, 50, 7), (3, 44, 6)}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIRECTORY / "goldsmith.sqlite3",
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once instead of waiting its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": f"PRAGMA journal_mode={'WAL' if wal_is_safe else 'TRUNCATE'}; PRAGMA synchronous=FULL",
        },
    }


_DATABASE = env.db_url("DATABASE_URL") if env.str("DATABASE_URL", "") else _sqlite()
# Reconnecting costs several times a whole request.
DATABASES = {"default": _DATABASE | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_URL = env.str("BROKER_URL", "")
WORKER_PROCESSES = env.int("GOLDSMITH_WORKER_PROCESSES", 2)
JOB_LEASE_SECONDS = env.float("GOLDSMITH_LEASE_SECONDS", 20)

AUTH_USER_MODEL = "annotate.User"
AUTHENTICATION_BACKENDS = ["annotate.sessions.Accounts"]
SESSION_ENGINE = "annotate.sessions"
AUTH_PASSWORD_VALIDATORS: list[dict[str, Any]] = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "annotate.views.accounts.InvitationOnly"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

REST_FRAMEWORK = {
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
}

TIME_ZONE = env.str("GOLDSMITH_TIME_ZONE", "UTC")
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"no_links": {"()": "goldsmith.logs.WithoutPrivateLinks"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["no_links"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
