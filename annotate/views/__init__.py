"""Pages. A view fetches through the member, validates, calls an action and renders."""
