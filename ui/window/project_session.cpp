#include "ui/window/project_session.h"

#include "core/lab/log_cards.h"
#include "core/models/surface.h"
#include "ui/base/qt_text.h"
#include "ui/design/design_panel.h"
#include "ui/document/recent_files.h"
#include "ui/finder/finder_page.h"
#include "ui/pages/page_tabs.h"
#include "ui/transfer/file_watch.h"
#include "ui/transfer/project_files.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"

#include <QFileInfo>
#include <QMainWindow>
#include <QMessageBox>
#include <QPushButton>
#include <QStatusBar>

namespace lrlab::ui {
namespace {

/// Work that took less is done again sooner than a question is read.
constexpr int secondsWorthAsking = 10;

} // namespace

QString nameOf(const Leftover& leftover) {
    return leftover.origin.isEmpty() ? QObject::tr("an untitled project")
                                     : QFileInfo(leftover.origin).fileName();
}

ProjectSession::ProjectSession(WindowParts& parts) : parts_(parts) {
    followFiles();
    followOwnTask();
    connect(&parts.lab, &Lab::updated, this, [this] {
        if (!parts_.lab.work().prolonged()) {
            busy_.invalidate();
        } else if (!busy_.isValid()) {
            busy_.start();
        }
    });
}

void ProjectSession::followFiles() {
    new FileWatch(parts_.document, *parts_.banner, &parts_.window);
    parts_.files->setLeaving([this] { return mayLeave(false); });
    parts_.files->setOthersTest([this](const QString& path) { return parts_.store.isOpenElsewhere(path); });
    connect(&parts_.store, &RunStore::problem, parts_.banner, &Banner::showError);
    connect(&parts_.store, &RunStore::notice, parts_.banner, &Banner::showNotice);
    connect(&parts_.recovery, &Recovery::problem, parts_.banner, &Banner::showError);
    connect(&parts_.document, &Document::aboutToReset, &parts_.store, &RunStore::close);
    // Or a project that does not retrain would get it as a kept run.
    connect(&parts_.document, &Document::aboutToReset, this, [this] {
        if (parts_.lab.runs().current() && !parts_.lab.runs().current()->keepsRun) {
            parts_.lab.runs().remove(parts_.lab.runs().current()->number);
        }
    });
    connect(parts_.files, &ProjectFiles::aboutToSave, &parts_.recovery, &Recovery::catchUp);
    connect(parts_.files, &ProjectFiles::saved, this, [this](const QString& path) {
        parts_.window.statusBar()->showMessage(tr("Saved %1").arg(path), 3000);
        rememberRecent(path);
        parts_.store.saveBeside(path);
    });
    connect(parts_.files, &ProjectFiles::curveFound, this,
            [this](const QString& path) { parts_.tabs->open<FinderPage>().openCurve(path); });
    connect(parts_.files, &ProjectFiles::aboutToImport, this, &ProjectSession::holdLogs);
    connect(parts_.files, &ProjectFiles::imported, this, [this](const std::string& target) {
        parts_.exportChoices.target = target;
        for (const RunEntry& held : std::exchange(heldLogs_, {})) {
            parts_.lab.runs().editCard(addLog(parts_.lab.runs(), held.log),
                                       [&](RunCard& card) { card = held; });
            parts_.tabs->showPage("train");
        }
    });
    connect(parts_.files, &ProjectFiles::opened, this, &ProjectSession::dropRuns);
    connect(parts_.files, &ProjectFiles::replaced, this, &ProjectSession::followReplacement);
}

void ProjectSession::holdLogs() {
    for (const RunEntry& entry : parts_.lab.runs()) {
        if (entry.log && parts_.document.path().isEmpty()) {
            entry.log->settings.locksPast.reset();
            heldLogs_.insert(heldLogs_.begin(), entry);
        }
    }
}

void ProjectSession::dropRuns() {
    for (const RunEntry& entry : std::vector(parts_.lab.runs().begin(), parts_.lab.runs().end())) {
        parts_.lab.runs().remove(entry.number);
    }
}

void ProjectSession::followReplacement() {
    if (!parts_.document.path().isEmpty()) {
        rememberRecent(parts_.document.path());
    }
    parts_.design->form().clearErrors();
    parts_.exportChoices.options = {};
    parts_.lab.setAside();
    parts_.store.open(parts_.document.path());
    parts_.retrain.startOver();
    parts_.ceiling.setChecked(false);
    const bool hasLog = std::ranges::any_of(parts_.lab.runs(),
                                            [](const RunEntry& entry) { return entry.log && entry.visible; });
    parts_.tabs->showPage(isSurface(parts_.document.project().model)
                              ? "landscape"
                              : (parts_.document.plan().task || hasLog ? "train" : "design"));
    for (Page* page : parts_.tabs->pages()) {
        page->startOver();
    }
    parts_.setup->startOver();
}

void ProjectSession::followOwnTask() {
    connect(parts_.files, &ProjectFiles::dataFound, parts_.setup,
            [this](const Spec& data) { parts_.setup->chooseData(data); });
    connect(parts_.files, &ProjectFiles::scriptFound, parts_.setup, &TaskSetup::chooseScript);
    connect(parts_.setup, &TaskSetup::becameReady, this, [this] {
        if (parts_.tabs->currentId() == "landscape" || parts_.tabs->currentId() == "design") {
            parts_.tabs->showPage("train");
        }
        parts_.retrain.startOver();
        parts_.lab.runs().hideOtherData();
    });
    connect(parts_.setup, &TaskSetup::rateWanted, this,
            [this] { parts_.tabs->open<FinderPage>().find(parts_.document.sharedPlan()); });
    connect(&parts_.document, &Document::aboutToReset, this, [this] { parts_.lab.access().forgetScripts(); });
}

void ProjectSession::begin(const QString& path) {
    parts_.lab.engines().start();
    const std::vector<Leftover> leftovers = findLeftovers();
    const auto own = std::ranges::find_if(leftovers, [&](const Leftover& one) {
        return !one.suspect &&
               (path.isEmpty() || (!one.origin.isEmpty() && QFileInfo(one.origin) == QFileInfo(path)));
    });
    if (own != leftovers.end() && recover(*own)) {
        return;
    }
    if (path.isEmpty()) {
        parts_.retrain.startOver();
    } else {
        parts_.files->take(path);
    }
    if (!leftovers.empty() && parts_.banner->text().isEmpty()) {
        parts_.banner->showOffer(
            tr("lrlab did not close in good order, and has kept your unsaved work on %1.")
                .arg(nameOf(leftovers.front())),
            tr("Bring it back"), [this, newest = leftovers.front()] {
                if (parts_.files->mayDiscard()) {
                    recover(newest);
                }
            });
    }
}

void ProjectSession::resume() {
    const QString last = recentEntries().value(0);
    // After a crash, the work that was left comes first, and the last project may be what caused it.
    const bool reopens = QFileInfo(last).isAbsolute() && QFileInfo(last).isFile() &&
                         findLeftovers().empty() && !parts_.store.isOpenElsewhere(last);
    if (reopens) {
        parts_.lab.engines().start();
    }
    if (!reopens || !parts_.files->open(last)) {
        begin({});
    }
}

bool ProjectSession::recover(const Leftover& leftover) {
    try {
        parts_.recovery.restore(leftover, [&] {
            const QString more = findLeftovers().empty() ? "" : tr(" File ▸ Open Recent has more.");
            parts_.banner->showNotice(
                tr("lrlab did not close in good order. Your unsaved work on %1 is back.")
                    .arg(nameOf(leftover)) +
                more);
            dropRuns();
            emit parts_.files->replaced();
        });
    } catch (const std::exception& error) {
        parts_.banner->showError(tr("Could not bring back the unsaved work in %1: %2")
                                     .arg(qt(leftover.folder.string()), qt(causeOf(error))));
        return false;
    }
    return true;
}

bool ProjectSession::mayInterrupt(bool closing) {
    const Experiment* work = parts_.lab.work().prolonged();
    const WorkKind kind = work ? parts_.lab.work().kindOf(*work) : WorkKind::Description;
    if (kind == WorkKind::Description || kind == WorkKind::Probe) {
        return true;
    }
    const RunEntry* current = parts_.lab.runs().current();
    const bool wasAskedFor = !current || current->keepsRun || work != current->training.get();
    const bool isLong = busy_.isValid() && busy_.elapsed() / 1000 >= secondsWorthAsking;
    if (!isLong && (!closing || !wasAskedFor)) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, tr("Work in Progress"),
                         kind == WorkKind::Map         ? tr("A map is still being made.")
                         : kind == WorkKind::Tuning    ? tr("Tune is still running.")
                         : kind == WorkKind::RangeTest ? tr("A range test is still running.")
                                                       : tr("A run is still training."),
                         QMessageBox::Close | QMessageBox::Cancel, &parts_.window);
    question.setInformativeText(kind == WorkKind::RangeTest ? tr("It cannot go on from where it stops.")
                                : parts_.store.isStoring()
                                    ? tr("It is kept with the project, and can be continued later.")
                                    : tr("It can be continued later only if you save the project."));
    question.button(QMessageBox::Close)->setText(closing ? tr("Stop and Close") : tr("Stop It"));
    question.setDefaultButton(QMessageBox::Cancel);
    return question.exec() == QMessageBox::Close;
}

bool ProjectSession::wouldLoseRuns() {
    // Now, while a failure can still be seen.
    parts_.store.storeUnfinished();
    const auto isDearRun = [this](int number) {
        const RunEntry& entry = *parts_.lab.runs().entry(number);
        const auto seeds = static_cast<double>(entry.repeats.size() + 1);
        // A log can be opened again for as long as it is there.
        const bool isDear = entry.log
                                ? !entry.log->failure().empty() || entry.log->settings.address.path.empty()
                                : seeds * entry.result->seconds > secondsWorthAsking;
        return entry.pinned || isDear;
    };
    const auto isDearMap = [](const auto& numbered) {
        return trainingTimeOf(*numbered.second) > secondsWorthAsking;
    };
    const auto isDearTest = [](const auto& numbered) {
        return numbered.second->seconds > secondsWorthAsking;
    };
    const auto isDearTuning = [](const auto& numbered) {
        return numbered.second->seconds() > secondsWorthAsking;
    };
    const Searches& searches = parts_.lab.searches();
    return std::ranges::any_of(parts_.store.unstored(), isDearRun) ||
           (!parts_.store.isStoring() && (std::ranges::any_of(searches.maps(), isDearMap) ||
                                          std::ranges::any_of(searches.rangeTests(), isDearTest) ||
                                          std::ranges::any_of(parts_.lab.tunings().all(), isDearTuning)));
}

bool ProjectSession::mayLeave(bool closing) {
    if (!mayInterrupt(closing) || !parts_.files->offerToSave([this] { return wouldLoseRuns(); })) {
        return false;
    }
    const auto isUnfinished = [](const RunEntry& entry) { return isKept(entry) && entry.isTrainingHere(); };
    if (parts_.store.isStoring() && std::ranges::any_of(parts_.lab.runs(), isUnfinished)) {
        parts_.lab.stopAndWait();
    }
    return true;
}

bool ProjectSession::mayClose(bool isLesson) {
    return (isLesson && parts_.document.path().isEmpty() && !wouldLoseRuns()) || mayLeave(true);
}

} // namespace lrlab::ui
