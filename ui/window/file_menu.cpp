#include "ui/window/file_menu.h"

#include "core/client/engine_kinds.h"
#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/document/recent_files.h"
#include "ui/landscape/landscape_page.h"
#include "ui/lessons/fine_tuning_example.h"
#include "ui/pages/page_tabs.h"
#include "ui/plotting/plot_image.h"
#include "ui/schedule/run_menu.h"
#include "ui/transfer/export_dialog.h"
#include "ui/transfer/project_files.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/commands.h"
#include "ui/window/config_actions.h"
#include "ui/window/log_actions.h"
#include "ui/window/project_session.h"

#include <QApplication>
#include <QFileInfo>
#include <QMainWindow>
#include <QMenuBar>

namespace lrlab::ui {
namespace {

QString menuText(QString text) { return text.replace('&', "&&").replace('\t', ' '); }

} // namespace

FileMenu::FileMenu(WindowParts& parts, ProjectSession& session, LogActions& logs, ConfigActions& configs)
    : parts_(parts), session_(session) {
    QMenu* menu = parts_.window.menuBar()->addMenu(tr("&File"));
    addCommand(menu, "new", tr("&New"), QKeySequence::New,
               [this] { parts_.files->startNew(starterProject()); });
    addCommand(menu, "newSchedule", tr("New Schedule &Without a Model"), Qt::CTRL | Qt::SHIFT | Qt::Key_N,
               [this] { parts_.files->startNew(starterSchedule()); });
    addCommand(menu, "open", tr("&Open…"), QKeySequence::Open, [this] { parts_.files->chooseAndOpen(); });
    QMenu* examples = menu->addMenu(tr("Open E&xample"));
    addExamples(examples);
    menu->addSeparator();
    addCommand(menu, "openLog", tr("Open Lo&g…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O,
               [&logs] { logs.chooseAndOpen(); });
    addCommand(menu, "ownData", tr("Use Your &Data…"), Qt::CTRL | Qt::Key_D,
               [this] { parts_.setup->chooseData(); });
    addCommand(menu, "ownModel", tr("Use &Your Model…"), Qt::CTRL | Qt::Key_M,
               [this] { parts_.setup->chooseScript(); });
    addRecentMenu(menu, examples);
    menu->addSeparator();
    addCommand(menu, "save", tr("&Save"), QKeySequence::Save, [this] { parts_.files->save(); });
    addCommand(menu, "saveAs", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
               [this] { parts_.files->saveAs(); });
    addCommand(menu, "import", tr("&Import…"), Qt::CTRL | Qt::Key_I,
               [this] { parts_.files->chooseAndImport(); });
    addCommand(menu, "pasteCommand", tr("Pas&te a Command…"), Qt::CTRL | Qt::SHIFT | Qt::Key_V,
               [&configs] { configs.pasteCommand(); });
    addCommand(menu, "saveIntoConfig", tr("Save into Con&fig…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E,
               [&configs] { configs.saveInto(); });
    addOutputs(menu);
    connect(&logs, &LogActions::exportWanted, export_, &QAction::trigger);
    menu->addSeparator();
    addCommand(menu, "close", tr("C&lose Window"), Qt::CTRL | Qt::Key_W, [this] { parts_.window.close(); });
    addCommand(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, QApplication::closeAllWindows);
}

void FileMenu::addExamples(QMenu* examples) {
    for (const auto& [file, title] :
         {std::pair("fashion-mnist-layer-groups", tr("Fashion-MNIST with Layer Groups")),
          std::pair("muon-and-adamw", tr("Muon on the Matrices, AdamW on the Rest")),
          std::pair("adam-then-lbfgs", tr("Spirals: Adam, Then L-BFGS")),
          std::pair("fashion-mnist-cnn", tr("Fashion-MNIST with a CNN")), std::pair("spirals", tr("Spirals")),
          std::pair("rosenbrock", tr("A Race Down Rosenbrock's Valley"))}) {
        addCommand(examples, file, title, {}, [this, resource = QString(":/examples/%1.json").arg(file)] {
            parts_.files->openExample(resource);
        });
    }
    auto* fineTuning = new FineTuningExample(parts_.document, parts_.lab, this);
    connect(fineTuning, &FineTuningExample::narrated, parts_.banner, &Banner::showNotice);
    connect(fineTuning, &FineTuningExample::problem, parts_.banner, &Banner::showError);
    addCommand(examples, "fine-tuning", tr("Fine-Tuning, Three Ways"), {}, [this, fineTuning] {
        if (parts_.files->openExample(FineTuningExample::firstDesign())) {
            fineTuning->begin();
        }
    });
    // Beside the engine's program, since a script must be a real file.
    const QString folder = qt(pythonPackageFolder(parts_.programFolder().toStdString()));
    examples->addSeparator();
    for (const auto& [name, title] : {std::pair("resnet18", tr("Python: Fine-Tune a ResNet-18")),
                                      std::pair("text_model", tr("Python: A Transformers Text Model"))}) {
        addCommand(examples, name, title, {},
                   [this, path = QString("%1/examples/%2.json").arg(folder, name)] {
                       parts_.files->openCopy(path);
                   });
    }
}

void FileMenu::addOutputs(QMenu* menu) {
    export_ = addCommand(menu, "export", tr("&Export…"), Qt::CTRL | Qt::Key_E, [this] {
        parts_.exportChoices.options.resumption = parts_.logWatch.resumePoint();
        auto* dialog = new ExportDialog(parts_.document.sharedPlan(), parts_.document.path(),
                                        parts_.exportChoices, &parts_.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    export_->setToolTip(tr("The schedule as code or a config for your own training"));
    addCommand(menu, "saveImage", tr("Save &Plot…"), {},
               [this] { chooseAndSaveImage(parts_.tabs->current().plot()); });
    addCommand(menu, "saveAnimation", tr("Save Ani&mation…"), {},
               [this] { parts_.tabs->open<LandscapePage>().saveAnimation(); });
    addCommand(menu, "saveCurves", tr("Save &Curves as CSV…"), {},
               [this] { saveCurves(parts_.tabs->page("train").plot(), parts_.lab); });
}

void FileMenu::addRecentMenu(QMenu* file, QMenu* examples) {
    auto* menu = new QMenu(tr("Open &Recent"), file);
    file->insertMenu(examples->menuAction(), menu);
    menu->setObjectName("recent");
    connect(examples, &QMenu::triggered, this,
            [](const QAction* example) { rememberRecent(example->objectName()); });
    connect(menu, &QMenu::aboutToShow, this, [this, menu, examples] {
        menu->clear();
        const auto add = [&](const QString& text, const std::function<void()>& open) {
            addCommand(menu, "", menuText(text), {}, [this, open] {
                if (parts_.files->mayDiscard()) {
                    open();
                }
            });
        };
        for (const Leftover& leftover : findLeftovers()) {
            add(tr("Unsaved work on %1, %2").arg(nameOf(leftover), leftover.time.toString("d MMM, hh:mm")),
                [this, leftover] { session_.recover(leftover); });
        }
        menu->addSeparator();
        for (const QString& entry : recentEntries()) {
            if (QAction* example = examples->findChild<QAction*>(entry)) {
                menu->addAction(tr("Example: %1").arg(example->text()), example, &QAction::trigger);
            } else if (const QFileInfo project(entry); project.isAbsolute()) {
                const QString folder = menu->fontMetrics().elidedText(project.path(), Qt::ElideMiddle, 320);
                add(tr("%1  –  %2").arg(project.fileName(), folder),
                    [this, entry] { parts_.files->open(entry); });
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

} // namespace lrlab::ui
