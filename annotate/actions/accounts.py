from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac

from annotate.models import User
from corpus.errors import InputError


def first_admin_token() -> str | None:
    """The secret in the link that creates the first admin. There is none once an admin exists."""
    if User.objects.filter(is_admin=True).exists():
        return None
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def create_account(*, name: str, email: str, password: str, is_admin: bool = False) -> User:
    user = User(email=email.lower(), name=name, is_admin=is_admin)
    # Hashing is slow on purpose, so it stays outside the transaction.
    user.set_password(password)
    try:
        with transaction.atomic():
            if is_admin and not first_admin_token():
                raise InputError("This link has been used.")
            user.save()
    except IntegrityError:
        raise InputError("There is already an account with this e-mail address. Sign in with it.") from None
    return user
