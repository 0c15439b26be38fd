from typing import Any

from django.core.management.base import BaseCommand

from annotate.demo.studies import add_demo


class Command(BaseCommand):
    help = "Add a finished study to explore and an open one to answer, unless they are there already."

    def handle(self, *args: Any, **options: Any) -> None:
        add_demo()
