// What lasts beyond a window: its files and runs, work that a crash left, recent files and the layout.
#include "ui/design/design_panel.h"
#include "ui/landscape/landscape_page.h"
#include "ui/own/task_setup.h"
#include "ui/panels/finder_panel.h"
#include "ui/panels/plot_tabs.h"
#include "ui/qt_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/window/export_form.h"
#include "ui/window/file_watch.h"
#include "ui/window/main_window.h"
#include "ui/window/project_files.h"
#include "ui/window/recent_files.h"

#include <QCloseEvent>
#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QStatusBar>

namespace lrlab::ui {
namespace {

/// Work that took less is done again sooner than a question is read.
constexpr int secondsWorthAsking = 10;

QString nameOf(const Leftover& leftover) {
    return leftover.origin.isEmpty() ? MainWindow::tr("an untitled project")
                                     : QFileInfo(leftover.origin).fileName();
}

QString menuText(QString text) { return text.replace('&', "&&").replace('\t', ' '); }

} // namespace

void MainWindow::followFiles() {
    new FileWatch(document_, *banner_, this);
    files_->setVeto([this] { return !mayInterrupt(false); });
    connect(&shelf_, &RunShelf::problem, banner_, &Banner::showError);
    connect(&recovery_, &Recovery::problem, banner_, &Banner::showError);
    connect(&document_, &Document::aboutToReset, &shelf_, &RunShelf::close);
    // Or a project that does not retrain would get it as a kept run.
    connect(&document_, &Document::aboutToReset, this, [this] {
        if (lab_.current() && !lab_.current()->keepsRun) {
            lab_.removeRun(lab_.current()->number);
        }
    });
    connect(files_, &ProjectFiles::aboutToSave, &recovery_, &Recovery::catchUp);
    connect(files_, &ProjectFiles::saved, this, [this](const QString& path) {
        statusBar()->showMessage(tr("Saved %1").arg(path), 3000);
        rememberRecent(path);
        shelf_.saveBeside(path);
    });
    connect(files_, &ProjectFiles::curveFound, this, [this](const QString& path) {
        plots_->showPage(PlotTabs::Finder);
        plots_->finder().openCurve(path);
    });
    connect(files_, &ProjectFiles::replaced, this, [this] {
        if (!document_.path().isEmpty()) {
            rememberRecent(document_.path());
        }
        design_->form().clearErrors();
        exportChoices_->options = {};
        lab_.setAside();
        shelf_.open(document_.path());
        retrain_.startOver();
        ceiling_.setChecked(false);
        const PlotTabs::Page usual = document_.plan().task ? PlotTabs::Train : PlotTabs::Design;
        plots_->showPage(isSurface(document_.project().model) ? PlotTabs::Landscape : usual);
        plots_->landscape().startOver();
        setup_->startOver();
    });
    connect(files_, &ProjectFiles::lessonFound, this, [this](const QString& path) { startLesson(path); });
}

void MainWindow::begin(const QString& path) {
    lab_.engines().start();
    const std::vector<Leftover> leftovers = findLeftovers();
    const auto own = std::ranges::find_if(leftovers, [&](const Leftover& one) {
        return !one.suspect &&
               (path.isEmpty() || (!one.origin.isEmpty() && QFileInfo(one.origin) == QFileInfo(path)));
    });
    if (own != leftovers.end() && recover(*own)) {
        return;
    }
    if (path.isEmpty()) {
        retrain_.startOver();
    } else {
        files_->take(path);
    }
    if (!leftovers.empty() && banner_->text().isEmpty()) {
        banner_->showOffer(tr("lrlab did not close in good order, and has kept your unsaved work on %1.")
                               .arg(nameOf(leftovers.front())),
                           tr("Bring it back"), [this, newest = leftovers.front()] {
                               if (files_->mayDiscard()) {
                                   recover(newest);
                               }
                           });
    }
}

bool MainWindow::recover(const Leftover& leftover) {
    try {
        recovery_.restore(leftover, [&] {
            const QString more = findLeftovers().empty() ? "" : tr(" File ▸ Open Recent has more.");
            banner_->showNotice(tr("lrlab did not close in good order. Your unsaved work on %1 is back.")
                                    .arg(nameOf(leftover)) +
                                more);
            emit files_->replaced();
        });
    } catch (const std::exception& error) {
        banner_->showError(tr("Could not bring back the unsaved work in %1: %2")
                               .arg(qt(leftover.folder.string()), qt(error.what())));
        return false;
    }
    return true;
}

void MainWindow::addRecentMenu(QMenu* file, QMenu* examples) {
    auto* menu = new QMenu(tr("Open &Recent"), file);
    file->insertMenu(examples->menuAction(), menu);
    menu->setObjectName("recent");
    connect(examples, &QMenu::triggered, this,
            [](const QAction* example) { rememberRecent(example->objectName()); });
    connect(menu, &QMenu::aboutToShow, this, [this, menu, examples] {
        menu->clear();
        const auto add = [&](const QString& text, const std::function<void()>& open) {
            addCommand(menu, "", menuText(text), {}, [this, open] {
                if (files_->mayDiscard()) {
                    open();
                }
            });
        };
        for (const Leftover& leftover : findLeftovers()) {
            add(tr("Unsaved work on %1, %2").arg(nameOf(leftover), leftover.time.toString("d MMM, hh:mm")),
                [this, leftover] { recover(leftover); });
        }
        menu->addSeparator();
        for (const QString& entry : recentEntries()) {
            if (QAction* example = examples->findChild<QAction*>(entry)) {
                menu->addAction(tr("Example: %1").arg(example->text()), example, &QAction::trigger);
            } else if (const QFileInfo project(entry); project.isAbsolute()) {
                const QString folder = fontMetrics().elidedText(project.path(), Qt::ElideMiddle, 320);
                add(tr("%1  –  %2").arg(project.fileName(), folder), [this, entry] { files_->open(entry); });
            }
        }
        if (recentEntries().isEmpty()) {
            menu->addAction(tr("Projects that you open or save are listed here"))->setEnabled(false);
        } else {
            menu->addSeparator();
            menu->addAction(tr("&Clear the List"), clearRecent);
        }
    });
}

void MainWindow::rememberLayout() {
    remembersLayout_ = true;
    const QSettings settings;
    restoreGeometry(settings.value("layout/geometry").toByteArray());
    showLeft_->setChecked(settings.value("layout/left", true).toBool());
    showLog_->setChecked(settings.value("layout/log", false).toBool());
}

void MainWindow::saveLayout() const {
    if (remembersLayout_ && !present_->isChecked()) {
        QSettings settings;
        settings.setValue("layout/geometry", saveGeometry());
        settings.setValue("layout/left", showLeft_->isChecked());
        settings.setValue("layout/log", showLog_->isChecked());
    }
}

bool MainWindow::mayInterrupt(bool closing) {
    const Experiment* work = lab_.prolonged();
    if (!work || dynamic_cast<const Inquiry*>(work) || lab_.isSurvey(*work)) {
        return true;
    }
    const RunEntry* current = lab_.current();
    const bool wasAskedFor = !current || current->keepsRun || work != current->run.get();
    const bool isLong = busy_.isValid() && busy_.elapsed() / 1000 >= secondsWorthAsking;
    if (!isLong && (!closing || !wasAskedFor)) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, tr("Work in Progress"),
                         work == lab_.map()      ? tr("A map is still being made.")
                         : work == lab_.finder() ? tr("A range test is still running.")
                                                 : tr("A run is still training."),
                         QMessageBox::Close | QMessageBox::Cancel, this);
    question.setInformativeText(tr("It cannot go on from where it stops."));
    question.button(QMessageBox::Close)->setText(closing ? tr("Stop and Close") : tr("Stop It"));
    question.setDefaultButton(QMessageBox::Cancel);
    return question.exec() == QMessageBox::Close;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    commitTyping();
    const auto wouldLoseRuns = [this] {
        // Now, while a failure can still be seen.
        shelf_.storeUnfinished();
        return std::ranges::any_of(shelf_.unstored(), [this](int number) {
            const RunEntry& entry = *lab_.entry(number);
            const auto seeds = static_cast<double>(entry.repeats.size() + 1);
            return entry.pinned || seeds * entry.run->record().seconds > secondsWorthAsking;
        });
    };
    const bool isJustALesson = hasLesson() && document_.path().isEmpty() && !wouldLoseRuns();
    event->setAccepted(isJustALesson || (mayInterrupt(true) && files_->offerToSave(wouldLoseRuns)));
    if (event->isAccepted()) {
        saveLayout();
        present_->setChecked(false);
    }
}

} // namespace lrlab::ui
