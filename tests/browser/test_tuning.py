from playwright.sync_api import expect

from tests.browser.pages import press, sign_in_as
from tests.builders import VOCABULARY

GOLD = """id,text,split,concept
1,Aspirin in migraine,train,X:5
2,Aspirin after a heart attack,train,X:1
3,Aspirin for ovarian cancer,test,X:4
"""


def test_a_block_is_approved_and_the_settings_are_frozen_before_test_is_shown(admin, new_page):
    admin.start_study(GOLD, "gold.csv", {"becomes": "release"}, task="span")
    admin.add_vocabulary("v.csv", VOCABULARY.encode())
    sign_in_as(page := new_page(), admin)
    page.goto(f"{admin.study}runs/")
    press(page, "Run the dictionary on 3 items")
    press(page, "Next: results")
    expect(page.get_by_text("1 test item stay hidden")).to_be_visible()

    press(page, "Tuning")
    page.get_by_label("“Aspirin” as Aspirin").check()
    press(page, "Approve the ticked ones")
    expect(page.get_by_role("row", name="Adjusted by the approved blocks")).to_contain_text("100.0%")
    press(page, "Freeze and show the test results")
    expect(page.get_by_role("group", name="Scores on 1 test item")).to_contain_text("1 block (frozen)")
