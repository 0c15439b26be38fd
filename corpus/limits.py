ITEM_CHARACTERS = 1_000_000
ANSWER_MENTIONS = 20_000
CONCEPT_CHARACTERS = 1_000
# Ids, groups and splits are indexed, and an index entry has a size limit.
NAME_CHARACTERS = 200
# One line of JSON Lines holds an item and every answer to it.
LINE_CHARACTERS = 64_000_000
UPLOAD_BYTES = 2_000_000_000
