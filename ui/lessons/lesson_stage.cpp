#include "ui/lessons/lesson_stage.h"

#include "core/experiments/map_axis_text.h"
#include "core/project/run_cost.h"
#include "ui/base/qt_text.h"
#include "ui/finder/finder_page.h"
#include "ui/lab/run_weights.h"
#include "ui/landscape/landscape_page.h"
#include "ui/map/map_page.h"

#include <QComboBox>
#include <QScopedValueRollback>

namespace lrlab::ui {

LessonStage::LessonStage(Document& document, Lab& lab, PageTabs& tabs, QAction& ceiling)
    : document_(document), lab_(lab), tabs_(tabs), ceiling_(ceiling) {
    connect(
        &lab, &Lab::updated, this, [this] { attempt([this] { followPretraining(); }); },
        Qt::QueuedConnection);
}

void LessonStage::attempt(const std::function<void()>& act) {
    try {
        act();
    } catch (const std::exception& error) {
        emit problem(tr("The lesson could not go on: %1").arg(qt(causeOf(error))));
    }
}

void LessonStage::setPretraining(std::optional<Project> pretraining) {
    if (pretraining != pretraining_) {
        pretraining_ = std::move(pretraining);
        pretrained_.clear();
    }
    waiting_.reset();
}

void LessonStage::show(const Scene& scene, bool continues) {
    attempt([&] {
        if (!wantsPretraining(scene) || !pretrained_.empty()) {
            waiting_.reset();
            present(withPretrained(scene, pretrained_), continues);
            return;
        }
        replaceProject(pretraining_.value(), false);
        lab_.live().train(document_.sharedPlan(), tr("Pretraining").toStdString());
        waiting_.emplace(scene, lab_.runs().front().number);
    });
}

std::optional<Project> LessonStage::editedProject() const {
    return waiting_ || document_.project() == presented_ ? std::nullopt : std::optional(document_.project());
}

void LessonStage::followPretraining() {
    const RunEntry* entry = waiting_ ? lab_.runs().entry(waiting_->second) : nullptr;
    if (entry && !entry->result->done()) {
        return;
    }
    const auto waited = std::exchange(waiting_, {});
    if (entry && entry->result->status == RunStatus::Finished) {
        pretrained_ = keepWeights(*entry, {});
        present(withPretrained(waited->first, pretrained_), false);
    } else if (waited) {
        throw std::runtime_error("its pretraining did not finish; Reset tries again");
    }
}

void LessonStage::replaceProject(const Project& project, bool continues) {
    const QScopedValueRollback changing(changing_, true);
    ceiling_.setChecked(false);
    presented_ = project;
    if (continues && document_.path().isEmpty()) {
        document_.edit(tr("Show Result"), project);
        return;
    }
    // First, so that runs which were saved with the last project leave the lab with it, and stay on disk.
    document_.reset(project);
    for (const RunEntry& entry : std::vector(lab_.runs().begin(), lab_.runs().end())) {
        // A pinned run is the student's own, and is only put out of the way.
        if (entry.pinned) {
            lab_.runs().editCard(entry.number, [](RunCard& card) { card.visible = false; });
        } else {
            lab_.runs().remove(entry.number);
        }
    }
    lab_.runs().restartNumbers();
    emit replaced();
}

void LessonStage::present(const Scene& scene, bool continues) {
    replaceProject(scene.project, continues);
    tabs_.showPage(qt(scene.page));
    // Between scenes that agree, the student's own choice stays.
    if (std::exchange(axis_, scene.axis) != scene.axis) {
        for (QComboBox* box : tabs_.findChildren<QComboBox*>("stepUnit")) {
            box->setCurrentIndex(box->findData(static_cast<int>(scene.axis)));
        }
    }
    if (!isQuick(document_.plan()) && !isSurface(scene.project.model) && !scene.findsRate &&
        scene.mapAxes.empty()) {
        lab_.live().train(document_.sharedPlan());
    }
    std::vector<Fork> runs;
    for (const auto& [name, project] : scene.runs) {
        const auto isThere = [&, &title = name](const RunEntry& entry) {
            return entry.title == title && entry.visible;
        };
        if (std::ranges::none_of(lab_.runs(), isThere)) {
            runs.push_back({makePlan(project), name});
        }
    }
    if (!runs.empty()) {
        lab_.forks().trainBeside(runs);
    }
    ceiling_.setChecked(scene.showsCeiling);
    if (scene.findsRate) {
        tabs_.page<FinderPage>().find(document_.sharedPlan());
    }
    if (!scene.mapAxes.empty()) {
        std::vector<MapAxis> axes;
        for (const std::string& text : scene.mapAxes) {
            MapAxis& axis = axes.emplace_back(parseMapAxis(text, document_.plan()));
            if (text.find(':') != std::string::npos) {
                axis.values = valuesToTry(axis.variable, axis.spacing, axis.values.front(),
                                          axis.values.back(), std::ssize(axis.values));
            }
            std::ranges::sort(axis.values);
            axis.tidy();
        }
        tabs_.page<MapPage>().start([&] { return axes; });
    }
    tabs_.page<LandscapePage>().startOver();
}

} // namespace lrlab::ui
