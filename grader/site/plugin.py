"""The MkDocs plugin: it passes each page through the modules beside it, and does little itself."""

from pathlib import Path
from typing import Any

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from grader.bank.exercise import Exercise
from grader.bank.library import BUNDLED
from grader.messages import Language, UserError
from grader.prose import ProseExtension
from grader.site.maths import mathml

try:
    from grader.site.assets import build_assets
    from grader.site.building.content import naming, typeset_contents, with_numbers
    from grader.site.building.freshness import cache_folder
    from grader.site.building.placing import Placer
    from grader.site.offline import finish_site
except ModuleNotFoundError as error:
    raise Abort(str(UserError("site.needs-extra", module=error.name))) from error

# mkdocs-static-i18n acts at -100, and builds the other languages inside its own post-build step.
AFTER_I18N = -150


class GraderConfig(Config):  # type: ignore[no-untyped-call]
    """`exercises`: the project's own folders, whose exercises take the place of bundled ones."""

    exercises = config_options.ListOfItems(config_options.Dir(exists=True), default=[])


def language_of(config: MkDocsConfig) -> Language:
    """The language being built. Material names it `language`, and other themes `locale`."""
    name = config.theme.get("language") or config.theme.locale
    return "zh" if str(name).startswith("zh") else "en"


def is_whole(config: MkDocsConfig) -> bool:
    """After i18n's post-build step: whether every language is built."""
    return not getattr(config.plugins.get("i18n"), "building", False)


class GraderPlugin(BasePlugin[GraderConfig]):  # type: ignore[no-untyped-call]
    """Places exercises, figures and cells, typesets maths, and ships Python for the page."""

    def __init__(self) -> None:
        # What an exercise has worked out lasts from one language, and one rebuild, to the next.
        self.known: dict[Path, Exercise] = {}

    def on_startup(self, **_: Any) -> None:
        """MkDocs keeps a plugin that has this method from one rebuild to the next."""

    @event_priority(AFTER_I18N)
    def on_config(self, config: MkDocsConfig) -> None:
        extensions: list[Any] = config.markdown_extensions
        has_own_maths = "pymdownx.arithmatex" in extensions
        if not has_own_maths and not any(isinstance(each, ProseExtension) for each in extensions):
            extensions.append(ProseExtension(mathml))
        self.lang = language_of(config)
        with naming("exercises"):
            self.placer = Placer([*map(Path, self.config.exercises)], self.lang, self.known)

    @event_priority(AFTER_I18N)
    def on_pre_page(self, page: Page, /, **_: Any) -> None:
        page.render = naming(page.file.src_uri)(page.render)  # type: ignore[method-assign]

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        with naming(page.file.src_uri):
            return self.placer.read(page, with_numbers(markdown, page.meta))

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> None:
        typeset_contents(page.toc, html)
        # So that MkDocs can check links to exercises, as it checks links to headings.
        anchors = {f"exercise-{exercise.id}" for exercise in self.placer.exercises_on(page)}
        page.present_anchor_ids = (page.present_anchor_ids or set()) | anchors

    def on_env(self, env: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        self.assets = build_assets(desk=self.placer.has_desk())
        self.assets.copy_to(Path(config.site_dir))
        self.placer.publish(Path(config.site_dir), cache_folder(config))

    # Search plugins read `page.content` in this event too, between these two steps.
    @event_priority(100)
    def _before_search(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self.marked = page.content or ""
        page.content = self.placer.for_search(page, self.marked)

    @event_priority(AFTER_I18N)
    def _after_search(self, context: Any, /, *, page: Page, nav: Navigation, **_: Any) -> None:
        with naming(page.file.src_uri):
            page.content = self.placer.for_reader(page, self.marked, nav)

    on_page_context = CombinedEvent(_before_search, _after_search)

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        entry = "desk" if self.placer.has_desk(page) else "main"
        root = get_relative_url(".", page.url)
        if "<grader-exercise" in output:
            output = output.replace("<title>", f"{self.assets.early_worker(root)}<title>", 1)
        return output.replace("</head>", f"{self.assets.head(root, self.lang, entry)}</head>", 1)

    @event_priority(AFTER_I18N - 50)  # Last of all: the offline copy lists the finished files.
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if is_whole(config):
            finish_site(Path(config.site_dir))

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        for folder in (*self.config.exercises, BUNDLED):
            server.watch(str(folder))
