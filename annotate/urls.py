from allauth.account import views as allauth
from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import IntConverter

from annotate.api.answers import AnswerView, WaitingView
from annotate.api.concepts import ConceptsView
from annotate.views import (
    accounts,
    consensus,
    exports,
    history,
    home,
    jobs,
    joining,
    people,
    previews,
    progress,
    released,
    releases,
    rounds,
    rules,
    studies,
    survey,
    texts,
    training,
)
from annotate.views.adjudication import alike, consistency, deciding, desk, mentions
from annotate.views.analyses import downloading, listing, reporting, resorting, showing, tuning
from annotate.views.cleaning import editing, reviewing, switching
from annotate.views.runs import explaining, reading, starting
from annotate.views.vocabulary import browsing, choosing, extending, narrowing


class _Number(IntConverter):
    # A longer one would overflow the database's integers.
    regex = "[0-9]{1,18}"


register_converter(_Number, "number")

_vocabulary = [
    path("", browsing.browse, name="vocabulary"),
    path("concept/", browsing.concept, name="concept"),
    path("add/", choosing.add, name="add_vocabulary"),
    path("download/", choosing.download, name="download_vocabulary"),
    path("use/<number:stored_id>/", choosing.reuse, name="reuse_vocabulary"),
    path("move/<number:stored_id>/", choosing.move, name="move_vocabulary"),
    path("licence/", choosing.licence, name="licence"),
    path("subset/", narrowing.subset, name="subset"),
    path("names/", extending.additions, name="additions"),
    path("synonym/", extending.synonym, name="add_synonym"),
    path("clusters/", extending.clusters, name="clusters"),
    path("remove/<slug:kind>/<number:place>/", extending.remove, name="remove_addition"),
    path("overlay.csv", extending.overlay_table, name="overlay_table"),
]

_adjudication = [
    path("", desk.queue, name="adjudication"),
    path("<number:position>/", desk.item, name="adjudicate"),
    path("<number:position>/decide/", deciding.decide, name="decide"),
    path("<number:position>/add/", deciding.add, name="add_mention"),
    path("<number:position>/discuss/", deciding.discuss, name="discuss"),
    path("seat/", deciding.seat, name="seat"),
    path("concepts/", mentions.concepts, name="concept_choices"),
    path("consistency/", consistency.consistency, name="consistency"),
    path("decisions/", history.decisions, name="decisions"),
    path("decisions/<number:decision_id>/undo/", deciding.undo, name="undo"),
    path("decisions/<number:decision_id>/alike/", alike.alike, name="alike"),
]

_study: list[URLPattern | URLResolver] = [
    path("", studies.overview, name="study"),
    path("settings/", studies.edit, name="settings"),
    path("texts/", texts.texts, name="texts"),
    path("texts/uploads/<number:upload_id>/", previews.preview, name="preview"),
    path("texts/pubmed/", texts.pubmed, name="pubmed"),
    path("vocabulary/", include(_vocabulary)),
    path("people/", people.people, name="people"),
    path("people/<number:member_id>/", people.annotator, name="annotator"),
    path("people/<number:member_id>/exclude/", people.exclude, name="exclude"),
    path("people/<number:member_id>/include/", people.include, name="include"),
    path("people/<number:member_id>/dismiss/", people.dismiss, name="dismiss"),
    path("people/<number:member_id>/adjust/", people.adjust, name="adjust_annotator"),
    path("rounds/", rounds.rounds, name="rounds"),
    path("rounds/<number:number>/feedback/", rounds.allow_feedback, name="allow_feedback"),
    path("practice/", rounds.practice, name="practice"),
    path("progress/", progress.progress, name="progress"),
    path("notes/<number:answer_id>/resolve/", progress.resolve, name="resolve_note"),
    path("links/<number:invitation_id>/revoke/", people.revoke, name="revoke"),
    path("round/", people.close_or_open, name="round"),
    path("cleaning/", reviewing.cleaning, name="cleaning"),
    path("cleaning/changes/<number:group_id>/", reviewing.review, name="review_change"),
    path("cleaning/corrections/<number:correction_id>/", reviewing.revisit, name="revisit_correction"),
    path("cleaning/items/", editing.items, name="cleaned_items"),
    path("cleaning/items/<number:position>/", editing.edit, name="edit_phrase"),
    path("cleaning/rules/", switching.rules, name="cleaning_rules"),
    path("consensus/", consensus.consensus, name="consensus"),
    path("consensus/rule/", rules.rule, name="rule"),
    path("consensus/rule/compare/", rules.compare_rules, name="compare_rules"),
    path("consensus/rule/items/", rules.rule_items, name="rule_items"),
    path("adjudication/", include(_adjudication)),
    path("releases/", releases.releases, name="releases"),
    path("releases/<number:number>/", released.release, name="release"),
    path("releases/<number:number>/items/<number:position>/", released.item, name="released_item"),
    path("releases/<number:number>/compare/", released.compare, name="compare"),
    path("history/", history.history, name="history"),
    path("releases/<number:number>/<slug:content>.<slug:extension>", releases.download, name="download_release"),
    path("runs/", reading.runs, name="runs"),
    path("runs/start/", starting.start, name="start_run"),
    path("runs/metamap.txt", reading.metamap_input, name="metamap_input"),
    path("runs/new/", starting.set_up, name="set_up_run"),
    path("runs/<number:number>/adjust/", starting.adjust, name="adjust_run"),
    path("runs/<number:number>/try/", explaining.try_sentence, name="try_run"),
    path("runs/<number:number>/items/<number:position>/", explaining.item, name="run_item"),
    path("runs/<number:number>/", reading.run, name="run"),
    path("runs/<number:number>/output.<slug:extension>", reading.download, name="download_run"),
    path("models/new/", training.train, name="train"),
    path("models/<number:number>/", training.model, name="model"),
    path("models/<number:number>/run/", training.run, name="run_model"),
    path("models/<number:number>/file/", training.download, name="download_model"),
    path("results/", showing.show, name="results"),
    path("results/failures/resort/", resorting.resort, name="resort"),
    path("report/", reporting.overview, name="report"),
    path("report/report.html", reporting.file, {"content": "report"}, name="report_page"),
    path("report/bundle.zip", reporting.file, {"content": "bundle"}, name="download_bundle"),
    path("results/<slug:analysis>/", showing.show, name="analysis"),
    path("results/<slug:analysis>/items/", listing.items, name="analysis_items"),
    path("results/<slug:analysis>/file.<slug:extension>", downloading.block, name="download_block"),
    path("tuning/approve/", tuning.approve, name="approve_proposals"),
    path("tuning/withdraw/", tuning.withdraw, name="withdraw_block"),
    path("tuning/freeze/", tuning.freeze, name="freeze_settings"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<number:export_id>/", exports.download, name="download_export"),
    path("jobs/", jobs.activity, name="activity"),
    path("jobs/<number:job_id>/cancel/", jobs.cancel, name="cancel"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("health/", home.health, name="health"),
    path("first-admin/<slug:token>/", accounts.first_admin, name="first_admin"),
    path("accounts/sign-in/", allauth.login, name="account_login"),
    path("accounts/sign-out/", allauth.logout, name="account_logout"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("studies/new/", studies.create, name="create_study"),
    path("studies/<number:study_id>/", include(_study)),
    path("join/<slug:token>/", joining.join, name="join"),
    path("resume/<slug:token>/", joining.resume, name="resume"),
    path("surveys/<number:member_id>/", survey.survey, name="survey"),
    path("surveys/<number:member_id>/submit/", survey.submit, name="submit"),
    path("surveys/<number:member_id>/feedback/<number:number>/", survey.feedback, name="feedback"),
    path("surveys/<number:member_id>/thanks/", survey.thanks, name="thanks"),
    path("api/surveys/<number:member_id>/answers/<number:position>/", AnswerView.as_view(), name="save_answer"),
    path("api/surveys/<number:member_id>/waiting/", WaitingView.as_view(), name="waiting_items"),
    path("api/surveys/<number:member_id>/concepts/", ConceptsView.as_view(), name="search_concepts"),
]
