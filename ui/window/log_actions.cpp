#include "ui/window/log_actions.h"

#include "core/base/cause.h"
#include "core/import/log_schedule.h"
#include "ui/base/qt_text.h"
#include "ui/document/recent_files.h"
#include "ui/lab/run_text.h"
#include "ui/logs/log_bar.h"
#include "ui/logs/open_log_dialog.h"
#include "ui/logs/series_dialog.h"
#include "ui/pages/page_tabs.h"
#include "ui/train/train_page.h"
#include "ui/transfer/import_questions.h"
#include "ui/transfer/project_files.h"
#include "ui/widgets/banner.h"

#include <QMainWindow>

#include <ranges>

namespace lrlab::ui {

LogActions::LogActions(WindowParts& parts) : parts_(parts) {
    auto* bar = new LogBar(parts.logs, parts.logWatch);
    parts.tabs->page<TrainPage>().addBar(bar);
    // The runs that a forecast learns from are meant to differ from the design.
    connect(parts.tabs, &PageTabs::pageChanged, bar,
            [this, bar] { bar->setQuiet(parts_.tabs->currentId() == "forecast"); });
    connect(bar, &LogBar::scheduleWanted, this, &LogActions::useSchedule);
    connect(bar, &LogBar::changeWanted, this, &LogActions::changeCourse);
    connect(bar, &LogBar::seriesWanted, this, [this] {
        auto* dialog = new SeriesDialog(parts_.logWatch.entry()->log, parts_.logs, &parts_.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    connect(parts.files, &ProjectFiles::logFound, this, [this](const QString& path, bool wasImported) {
        followsImport_ = wasImported;
        showResults();
        parts_.logs.open({path.toStdString()});
    });
    connect(&parts.document, &Document::aboutToReset, &parts.logs, &LogFollower::stopOpening);
    connect(&parts.logs, &LogFollower::problem, parts.banner, &Banner::showError);
    connect(&parts.logs, &LogFollower::opened, this, &LogActions::announce);
    // Later, so that the other logs are followed while it asks.
    connect(&parts.logs, &LogFollower::choiceNeeded, this,
            [this](const LogAddress& address, const std::vector<ListedRun>& runs) {
                QTimer::singleShot(0, this, [this, address, runs] {
                    for (const std::string& name : askWhichRuns(&parts_.window, address, runs)) {
                        parts_.logs.open({address.path, name, address.engine});
                    }
                });
            });
}

void LogActions::showResults() {
    if (parts_.tabs->currentId() != "forecast") {
        parts_.tabs->showPage("train");
    }
}

void LogActions::chooseAndOpen() {
    if (const std::optional<LogAddress> address =
            askForLog(&parts_.window, startingFolder(parts_.document.path()))) {
        showResults();
        parts_.logs.open(*address);
    }
}

void LogActions::announce(int number) {
    const bool isToTeach = parts_.tabs->currentId() == "forecast";
    if (!isToTeach || parts_.lab.runs().entry(number)->log->isInProgress()) {
        parts_.logWatch.pick(number);
    }
    if (isToTeach) {
        parts_.lab.runs().editCard(number, [](RunCard& card) { card.teaches = true; });
    }
    const RunEntry& entry = *parts_.lab.runs().entry(number);
    const LogContent& content = entry.log->content();
    QStringList lines{content.empty()
                          ? tr("%1 has no values yet. They are shown as they come.").arg(runTitle(entry))
                          : tr("In %1, %2.").arg(runTitle(entry), qt(rolesText(entry.log->roles())))};
    if (entry.log->roles().countsEpochs && !entry.log->settings.choices.epochSteps) {
        lines.last() += ' ' + tr("It counts epochs, each drawn as %1; Series… changes that.")
                                  .arg(qt(counted(entry.log->placing().stride, "step")));
    }
    for (const std::string& notice : content.notices() | std::views::take(3)) {
        lines << "• " + qt(notice);
    }
    // An import's notices stay, since its log is opened along with it.
    if (!std::exchange(followsImport_, false)) {
        parts_.banner->showNotice(lines.join('\n'));
    }
}

void LogActions::useSchedule() try {
    const LogPtr log = parts_.logWatch.entry()->log;
    const auto import = [&](ImportOptions options) {
        options.stepsPerEpoch =
            options.stepsPerEpoch ? options.stepsPerEpoch : log->settings.choices.epochSteps;
        options.goesOn = log->isInProgress();
        return importLog(*log, options);
    };
    const std::optional<Imported> imported =
        importAsking(import, runTitle(*parts_.logWatch.entry()), &parts_.window);
    if (!imported) {
        return;
    }
    parts_.logWatch.setLocksPast(false);
    log->settings.locksPast.reset();
    parts_.document.setLockedSteps(0);
    parts_.document.edit(tr("Use Log's Schedule"), withLoggedRate(parts_.document.plan(), imported->project));
    parts_.lab.runs().hideOtherData();
    parts_.exportChoices.target =
        imported->exportTarget.empty() ? parts_.exportChoices.target : imported->exportTarget;
    QString text = tr("The design is now %1.").arg(qt(imported->source));
    const bool keepsOptimizer = parts_.document.project() != imported->project;
    for (const std::string& notice : imported->notices) {
        if (keepsOptimizer && notice.find("an optimizer") != std::string::npos) {
            continue;
        }
        text += ' ' + sentence(qt(notice.starts_with("lr: ") ? notice.substr(4) : notice)) + '.';
    }
    parts_.offerUndo(text);
} catch (const std::exception& error) {
    parts_.banner->showError(tr("Could not use its schedule: %1").arg(qt(causeOf(error))));
}

void LogActions::changeCourse(CourseChange change) try {
    const bool wasOnCourse = parts_.logWatch.course().isOnCourse;
    parts_.logWatch.changeCourse(change);
    parts_.lab.runs().hideOtherData();
    if (const std::string target = exportTargetOf(*parts_.logWatch.entry()->log); !target.empty()) {
        parts_.exportChoices.target = target;
    }
    const std::array news{tr("From step %1 the rate falls to 0, and the run ends after %2."),
                          tr("From step %1 the run is drawn out to %2."),
                          tr("From step %1 the rate is halved, for the rest of its %2.")};
    parts_.banner->showOffer((wasOnCourse ? "" : tr("The design's past is now the logged rate.") + ' ') +
                                 news.at(static_cast<std::size_t>(change))
                                     .arg(qt(grouped(parts_.document.lockedSteps())),
                                          qt(counted(parts_.document.plan().timeline.steps, "step"))) +
                                 ' ' + tr("Resume the run with the export to take that up."),
                             tr("Export…"), [this] { emit exportWanted(); });
} catch (const InputError& error) {
    parts_.banner->showError(sentence(qt(error.what())) + '.');
}

} // namespace lrlab::ui
