#include "ui/window/project_figure.h"

#include "core/base/input_error.h"
#include "core/lab/log_cards.h"
#include "core/lab/stored_run.h"
#include "core/project/read_files.h"
#include "core/project/run_cost.h"
#include "core/store/runs_home.h"
#include "ui/base/qt_text.h"
#include "ui/plotting/plot_image.h"
#include "ui/schedule/train_plot.h"

namespace lrlab::ui {
namespace {

constexpr QSize figureSize(900, 640);

void addKeptRuns(Lab& lab, const std::filesystem::path& home, QStringList& lacks) {
    std::vector<RunEntry> entries;
    for (const auto& [number, folder] : runFoldersIn(home)) {
        try {
            RunEntry entry{.number = number};
            const StoredRun read(folder, home.parent_path(), entry);
            entries.push_back(std::move(entry));
        } catch (const std::exception& error) {
            lacks << QObject::tr("left out a run that could not be read: %1").arg(qt(causeOf(error)));
        }
    }
    lab.runs().insert(std::move(entries));
    refreshLogs(lab.runs());
}

void awaitWork(Lab& lab) {
    while (lab.work().active() || lab.hasNews()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// A project that was written by hand has no word on its own data yet.
void describeData(Document& document, Lab& lab) {
    const std::optional<Spec> subject = subjectOf(document.project());
    if (!subject || isScript(document.project().model) || !document.plan().awaitsDescription) {
        return;
    }
    const DescribeRequestPtr request = lab.access().ask(*subject);
    awaitWork(lab);
    if (request->failure()) {
        rethrow(*request->failure());
    }
    if (request->answer()) {
        document.learn(*subject, *request->answer());
    }
}

} // namespace

QStringList saveProjectFigure(const QString& project, const QString& figure, const QStringList& engineCommand,
                              const QString& device) {
    Document document;
    concerning(project.toStdString(), [&] { document.open(QFileInfo(project).absoluteFilePath()); });
    requireUnread(figure.toStdString(), document.project(), document.path().toStdString());
    requireImageName(figure);
    Lab lab(engineCommand, device);
    QStringList lacks;
    QObject::connect(&lab, &Lab::problem, &lab, [&lacks](const QString& problem) { lacks << problem; });
    describeData(document, lab);
    lab.runs().setDesign(document.sharedPlan());
    addKeptRuns(lab, runsFolderOf(document.path().toStdString()), lacks);
    if (const Plan& design = document.plan(); lab.runs().runOfDesign() == 0 && design.task) {
        if (isQuick(design) && lab.access().mayTrain(design)) {
            lab.live().train(document.sharedPlan());
            awaitWork(lab);
        } else {
            lacks << QObject::tr(
                "the design has no run; train it in the window and save the project to see its loss");
        }
    }
    const Replay replay(lab);
    TrainPlot plot(document, lab, replay);
    plot.setAttribute(Qt::WA_DontShowOnScreen);
    plot.setView({.logRate = rateSpansDecades(document)});
    plot.showResults(std::ranges::any_of(lab.runs(), &RunEntry::visible));
    plot.resize(figureSize);
    plot.show();
    plot.replot();
    saveImage(plot, figure);
    return lacks;
}

} // namespace lrlab::ui
