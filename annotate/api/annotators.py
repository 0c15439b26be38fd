from typing import Any

from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.views import APIView

from annotate.access import own_annotator
from annotate.models import Member


class SessionOrGuest(SessionAuthentication):
    """DRF checks for forged requests only where there is an account, but a guest's session is a credential too."""

    def authenticate(self, request: Request) -> tuple[Any, None]:
        self.enforce_csrf(request)
        return request._request.user, None


class AnnotatorView(APIView):
    """A route that an annotator's own page calls."""

    authentication_classes = [SessionOrGuest]

    def annotator(self, member_id: int) -> Member:
        if me := own_annotator(self.request._request, member_id):
            return me
        raise PermissionDenied("Sign in, or open your private link.")
