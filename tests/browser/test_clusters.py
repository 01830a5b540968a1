"""Browsing by kind and by cluster, on the State of the Union addresses."""

import io

import openpyxl


def title(user):
    return user.page.locator(".heading").first.inner_text()


def test_every_ring_of_the_map_opens_its_own_cluster(server, visit):
    user = visit(server.url + "clusters?corpus=state-of-the-union&preset=paper")
    user.click("5")
    for number in (15, 22, 30, 1, 15):
        box = user.page.locator(".textpoint").filter(has=user.page.get_by_text(str(number), exact=True)).bounding_box()
        place = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        user.page.mouse.move(*place, steps=4)
        user.page.wait_for_timeout(200)
        user.page.mouse.click(*place)
        user.settle()
        assert title(user).startswith(f"{number}. ")
    user.page.reload()
    user.page.get_by_role("heading", name="15. ").wait_for()


def test_a_cluster_is_found_read_discarded_and_downloaded(server, visit):
    user = visit(server.url + "clusters")
    assert user.cards()[0] == "Names whose words predict each other"
    user.type("Search", "gold and silver")
    user.click_row("found", "gold and silver")
    assert title(user).endswith("Binomials: noun and noun")
    user.click("About this cluster")
    best = user.cells("members")
    user.click("Random sample")
    assert user.cells("members") != best
    user.click("Best first")
    user.click("How many clusters?")
    assert "Suggested:" in user.text()
    user.click("Download")
    sheet = openpyxl.load_workbook(io.BytesIO(user.download("This cluster (Excel)"))).active
    user.page.keyboard.press("Escape")
    size = sheet.max_row - 1
    assert [row[0] for row in sheet.values][1 : 1 + len(best)] == [row[0] for row in best]

    user.rows("members").first.get_by_label("Accept").click()
    user.settle()
    user.click("Keep or discard")
    for _ in range(2):
        user.click("Discard all")
    assert user.verdicts("members") == ["accepted"] + ["rejected"] * (len(best) - 1)
    assert user.history() == [f"Undo: reject {size - 1:,} expressions"]
    user.page.keyboard.press("Escape")
    user.click("Undo")
    assert user.verdicts("members") == ["accepted"] + [""] * (len(best) - 1)
    user.page.go_back()
    user.page.locator(".st-key-found").wait_for()


def test_fragments_unfold_and_a_corrected_kind_is_saved(server, visit):
    user = visit(server.url)
    assert "fragment" not in {row[1] for row in user.cells("expressions")}
    user.page.get_by_text("fragments folded away").click()
    user.settle()
    phrase = user.cells("expressions")[0][0]
    assert {row[1] for row in user.cells("expressions")} == {"fragment"}
    user.click_row("expressions", phrase)
    user.choose("Its kind", "locution")
    user.open(server.url)
    user.type("Search", phrase)
    user.click("Why?")
    assert "Kind: locution. You chose this kind." in user.text()
    user.click("Cluster")
    assert "Locutions" in title(user) or "Collocations" in title(user)
