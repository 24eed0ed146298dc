#include "ui/window/window_parts.h"

#include "core/project/try_out.h"
#include "ui/design/design_panel.h"
#include "ui/finder/finder_page.h"
#include "ui/pages/page_tabs.h"
#include "ui/train/train_page.h"
#include "ui/transfer/project_files.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/banner.h"
#include "ui/window/pages.h"

#include <QFileInfo>
#include <QMainWindow>

namespace lrlab::ui {

WindowParts::WindowParts(QMainWindow& frame, const QStringList& engineCommand, const QString& device,
                         std::function<bool()> keepsWork)
    : window(frame), lab(engineCommand, device),
      designFollowed(QObject::connect(&document, &Document::changed, &lab,
                                      [this] {
                                          lab.runs().setDesign(document.sharedPlan());
                                          lab.forecaster().follow();
                                          smallTask = isSmallTask(document.plan()) &&
                                                              !isScript(document.project().model)
                                                          ? document.sharedPlan()
                                                          : smallTask;
                                      })),
      smallTask(document.sharedPlan()),
      retrain(document, lab,
              [this](const PlanPtr& plan) { return plan->task ? plan : tryOutOf(*plan, *smallTask).plan; }),
      ceiling(document, lab), replay(lab), logs(lab), logWatch(document, lab, logs), store(lab),
      recovery(document, lab, store, std::move(keepsWork)), banner(new Banner(frame)),
      files(new ProjectFiles(document, *banner, &frame)),
      setup(new TaskSetup(document, lab, *banner, &frame)), design(new DesignPanel(document, *setup)),
      tabs(new PageTabs) {
    lab.runs().setDesign(document.sharedPlan());
    tabs->setPages(pageList(), {document, lab, replay, ceiling, *tabs});
    tabs->showPage("train");
    QObject::connect(
        &tabs->page<TrainPage>(), &TrainPage::rangeTestWanted, tabs,
        [this](const PlanPtr& plan, Step step) { tabs->open<FinderPage>().findFrom(plan, step); });
}

QString WindowParts::programFolder() const {
    return QFileInfo(lab.engines().builtIn().first()).absolutePath();
}

void WindowParts::offerUndo(const QString& text) {
    banner->showOffer(text, QObject::tr("Undo"), [this] { document.undoStack().undo(); });
}

} // namespace lrlab::ui
