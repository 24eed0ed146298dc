#include "ui/window/config_actions.h"

#include "ui/base/qt_text.h"
#include "ui/document/recent_files.h"
#include "ui/pages/page_tabs.h"
#include "ui/schedule/train_plot.h"
#include "ui/train/train_page.h"
#include "ui/transfer/config_bar.h"
#include "ui/transfer/config_dialog.h"
#include "ui/transfer/import_questions.h"
#include "ui/transfer/project_files.h"
#include "ui/widgets/banner.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMainWindow>

namespace lrlab::ui {

ConfigActions::ConfigActions(WindowParts& parts) : parts_(parts), watch_(parts.document) {
    auto* bar = new ConfigBar(watch_);
    parts.tabs->page<TrainPage>().addBar(bar);
    connect(bar, &ConfigBar::saveWanted, this, &ConfigActions::saveAtOnce);
    connect(bar, &ConfigBar::differenceWanted, this, &ConfigActions::saveInto);
    connect(bar, &ConfigBar::nearestWanted, this, &ConfigActions::useNearest);
    connect(bar, &ConfigBar::loadWanted, this, &ConfigActions::loadFile);
    connect(bar, &ConfigBar::untieWanted, this, [this] { parts_.document.tie(std::nullopt); });
    connect(&watch_, &ConfigWatch::changed, this, &ConfigActions::drawNearest);
}

void ConfigActions::drawNearest() {
    const std::optional<ConfigExport>& exported = watch_.outcome().exported;
    parts_.tabs->page<TrainPage>().showNearest(exported && !exported->rewrite.gaps.rate.exact
                                                   ? std::optional(exported->approximation())
                                                   : std::nullopt);
}

void ConfigActions::pasteCommand() {
    const std::string text = askForCommand(&parts_.window).toStdString();
    if (!text.empty() &&
        parts_.files->import([&](const ImportOptions& options) { return importText(text, options); },
                             tr("the command"))) {
        watch_.setPasted(text);
    }
}

void ConfigActions::saveInto() {
    if (!watch_.isTied() || (!watch_.path().isEmpty() && !QFile::exists(watch_.path()))) {
        chooseFile();
    } else {
        showDifference([this] { return watch_.source(); });
    }
}

void ConfigActions::chooseFile() {
    const QString path = QFileDialog::getOpenFileName(
        &parts_.window, tr("Save into Config"),
        startingFolder(watch_.path().isEmpty() ? parts_.document.path() : watch_.path()),
        tr("Configs and launch scripts (*.yaml *.yml *.json *.toml *.sh *.slurm *.sbatch);;All files (*)"));
    if (!path.isEmpty()) {
        showDifference([&] { return readConfigSource(path.toStdString()); });
    }
}

void ConfigActions::showDifference(const std::function<ConfigSource()>& read) try {
    auto dialog = std::make_unique<ConfigDialog>(parts_.document.sharedPlan(), read(),
                                                 parts_.logWatch.resumePoint(), &parts_.window);
    if (dialog->prepare()) {
        connect(dialog.get(), &ConfigDialog::written, this, &ConfigActions::followSave);
        connect(dialog.get(), &ConfigDialog::otherFileWanted, this, &ConfigActions::chooseFile,
                Qt::QueuedConnection);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog.release()->open();
    }
} catch (const std::exception& error) {
    parts_.banner->showError(tr("Could not save into the config: %1").arg(qt(causeOf(error))));
    parts_.banner->addOffer(tr("Another file…"), [this] { chooseFile(); });
}

void ConfigActions::saveAtOnce() try {
    const ConfigWatch::Outcome outcome = watch_.outcome();
    if (outcome.source.file.empty()) {
        QApplication::clipboard()->setText(qt(outcome.exported->rewrite.text));
    } else if (!saveConfig(outcome.source, outcome.exported->bytes)) {
        saveInto();
        parts_.banner->showError(tr("Another program has just changed the config, so nothing was saved."));
        return;
    }
    followSave(outcome.source, *outcome.exported);
} catch (const std::exception& error) {
    parts_.banner->showError(tr("Not saved: %1.").arg(qt(causeOf(error))));
}

void ConfigActions::followSave(const ConfigSource& old, const ConfigExport& exported) {
    ConfigLink link = exported.link;
    if (const std::optional<ConfigLink>& tied = parts_.document.project().config;
        tied && QFileInfo(watch_.path()).canonicalFilePath() == qt(link.path)) {
        link.path = tied->path;
    }
    parts_.document.tie(link);
    watch_.acceptFile();
    if (old.file.empty()) {
        parts_.banner->showNotice(tr("Copied the command, with the design in it."));
    } else if (exported.bytes != old.bytes) {
        parts_.banner->showOffer(tr("Saved into %1.").arg(qt(old.file.filename().string())), tr("Undo"),
                                 [this, old, saved = ConfigSource{old.file, exported.bytes}] {
                                     try {
                                         if (!saveConfig(saved, old.bytes)) {
                                             throw InputError("", "another program has changed it since");
                                         }
                                         watch_.acceptFile();
                                     } catch (const std::exception& error) {
                                         parts_.banner->showError(
                                             tr("The config was not put back: %1.").arg(qt(causeOf(error))));
                                     }
                                 });
    }
}

void ConfigActions::useNearest() try {
    watch_.catchUp();
    const ConfigWatch::Outcome outcome = watch_.outcome();
    if (outcome.exported) {
        parts_.document.edit(tr("Use Nearest"), withApplied(*outcome.design, *outcome.exported));
    }
} catch (const InputError& error) {
    parts_.banner->showError(tr("The design cannot become that: %1").arg(qt(error.what())));
}

void ConfigActions::loadFile() try {
    watch_.catchUp();
    const ConfigWatch::Outcome outcome = watch_.outcome();
    if (outcome.exported && outcome.exported->rewrite.old) {
        parts_.document.edit(tr("Load Config"),
                             withSettingsOf(*outcome.design, outcome.exported->rewrite.old->project));
        watch_.acceptFile();
    }
} catch (const InputError& error) {
    parts_.banner->showError(tr("The design cannot become that: %1").arg(qt(error.what())));
}

} // namespace lrlab::ui
