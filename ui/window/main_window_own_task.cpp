// The window's side of the user's own data, models and engines.
#include "core/data/own_data.h"
#include "core/experiments/engine_kinds.h"
#include "ui/engines/log_panel.h"
#include "ui/own/task_setup.h"
#include "ui/panels/plot_tabs.h"
#include "ui/qt_text.h"
#include "ui/window/main_window.h"
#include "ui/window/project_files.h"

#include <QFileInfo>
#include <QMenu>
#include <QStatusBar>

namespace lrlab::ui {

void MainWindow::addOwnTaskCommands(QMenu* file, QMenu* examples) {
    // Beside the engine's program, since a script must be a real file.
    const QString folder =
        qt(pythonPackageFolder(QFileInfo(engineCommand_.first()).absolutePath().toStdString()));
    examples->addSeparator();
    for (const auto& [name, title] : {std::pair("resnet18", tr("Python: Fine-Tune a ResNet-18")),
                                      std::pair("text_model", tr("Python: A Transformers Text Model"))}) {
        addCommand(
            examples, name, title, {},
            [this, path = QString("%1/examples/%2.json").arg(folder, name)] { files_->openCopy(path); });
    }
    file->addSeparator();
    addCommand(file, "ownData", tr("Use Your &Data…"), Qt::CTRL | Qt::Key_D,
               [this] { setup_->chooseData(); });
    addCommand(file, "ownModel", tr("Use &Your Model…"), Qt::CTRL | Qt::Key_M,
               [this] { setup_->chooseScript(); });
}

void MainWindow::followOwnTask() {
    connect(files_, &ProjectFiles::dataFound, setup_, [this](const Spec& data) { setup_->chooseData(data); });
    connect(files_, &ProjectFiles::scriptFound, setup_, &TaskSetup::chooseScript);
    connect(setup_, &TaskSetup::becameReady, this, [this] {
        if (plots_->page() == PlotTabs::Landscape || plots_->page() == PlotTabs::Design) {
            plots_->showPage(PlotTabs::Train);
        }
        retrain_.startOver();
    });
    connect(&document_, &Document::aboutToReset, &lab_, &Lab::forgetScripts);
    connect(log_, &LogPanel::closeWanted, showLog_, &QAction::toggle);
    // It opens by itself for a script's first words, if the plots can spare the room, and for a traceback.
    connect(&lab_.engines(), &Engines::logged, log_, [this, opened = false](const QString& text) mutable {
        log_->append(text);
        if (lab_.engines().script().path.empty() || std::exchange(opened, true)) {
            return;
        }
        if (height() >= 52 * fontMetrics().lineSpacing()) {
            showLog_->setChecked(true);
        } else {
            statusBar()->showMessage(tr("What the script prints is in View ▸ Log"), 8000);
        }
    });
    connect(&lab_, &Lab::traced, log_, [this](const QString& traceback) {
        log_->append(traceback.trimmed() + '\n');
        showLog_->setChecked(true);
    });
}

} // namespace lrlab::ui
