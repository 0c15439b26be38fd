"""Tidy mentions derived from what was typed, by the rules of Pratt and Yetisgen-Yildiz (2003) and by hand."""

from evaluation.cleaning.changes import Change, Correction, Deed, Step, change_keys, edit_key, edit_keys, is_typed
from evaluation.cleaning.cleaner import Cleaned, Cleaner
from evaluation.cleaning.rules import RULES, rules_without

__all__ = [
    "RULES", "Change", "Cleaned", "Cleaner", "Correction", "Deed", "Step", "change_keys", "edit_key", "edit_keys",
    "is_typed", "rules_without",
]  # fmt: skip
