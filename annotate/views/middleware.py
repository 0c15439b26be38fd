from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control

from annotate.access import account_of
from corpus.limits import UPLOAD_BYTES

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_large_requests(get_response: Handler) -> Handler:
    """Refuse by the declared size, before Django spools the body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH", "")
        size = int(declared) if declared.isdecimal() else 0
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        user = account_of(request)
        if user and user.coordinates and request.content_type == "multipart/form-data":
            if size <= UPLOAD_BYTES:
                return get_response(request)
            problem = f"An upload may be at most {UPLOAD_BYTES / 1e9:g} GB."
        else:
            problem = f"Typed or pasted text may be at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 1e6:g} MB."
        if request.content_type == "application/json":
            return JsonResponse({"detail": problem}, status=413)
        return render(request, "problem.html", {"heading": "That is too large", "problem": problem}, status=413)

    return middleware


def keep_pages_private(get_response: Handler) -> Handler:
    """On a shared computer, Back must not show the last person's answers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        patch_cache_control(response, no_store=True)
        return response

    return middleware
