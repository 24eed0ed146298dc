#include "ui/lessons/fine_tuning_example.h"

#include "core/project/project_file.h"
#include "ui/base/qt_text.h"
#include "ui/base/resources.h"
#include "ui/lab/run_weights.h"

namespace lrlab::ui {
namespace {

struct Part {
    const char* file;
    const char* title;
};

constexpr std::array parts{Part{"pretrain", "Pretraining"}, Part{"frozen-body", "Frozen body"},
                           Part{"one-rate", "One rate"}, Part{"spread-rates", "Spread rates"}};

QString resourceOf(const Part& part) { return QString(":/examples/fine-tuning/%1.json").arg(part.file); }

} // namespace

FineTuningExample::FineTuningExample(Document& document, Lab& lab, QObject* parent)
    : QObject(parent), document_(document), lab_(lab) {
    connect(
        &lab, &Lab::updated, this,
        [this] {
            try {
                advance();
            } catch (const std::exception& error) {
                emit problem(tr("The example could not go on: %1").arg(qt(causeOf(error))));
            }
        },
        Qt::QueuedConnection);
}

QString FineTuningExample::firstDesign() { return resourceOf(parts.front()); }

void FineTuningExample::begin() {
    part_ = 0;
    results_.clear();
    train(document_.sharedPlan());
    emit narrated(
        tr("First a network learns five of Fashion-MNIST's classes. It then gets a new head and is adapted "
           "to the other five, in three ways."));
}

void FineTuningExample::train(const PlanPtr& plan) {
    lab_.live().train(plan, tr(parts.at(part_).title).toStdString());
    run_ = lab_.runs().front().number;
}

void FineTuningExample::advance() {
    const auto newestKept = std::ranges::find(lab_.runs(), false, &RunEntry::current);
    const RunEntry* entry =
        newestKept == lab_.runs().end() || newestKept->number != run_ ? nullptr : &*newestKept;
    if (entry && !entry->result->done()) {
        return;
    }
    run_ = 0;
    if (!entry || entry->result->status != RunStatus::Finished) {
        return;
    }
    if (part_ == 0) {
        weights_ = keepWeights(*entry, {});
    } else {
        results_ << qt(entry->title).toLower() + ' ' +
                        qt(fixed(100 * entry->result->finalValue(metric::accuracy).value_or(0), 1)) + '%';
    }
    if (++part_ == parts.size()) {
        emit narrated(
            tr("Accuracy on the five new classes, each way at a rate tuned for it: %1. The old features "
               "do not suffice, so the body has to train. Right-click a run to bring its design back.")
                .arg(results_.join(", ")));
        return;
    }
    Project project = parseProject(bytesOf(resourceOf(parts.at(part_)))).project;
    project.model = project.model->with("weights", weights_.string());
    // The design on screen follows the example only for as long as the user leaves it alone.
    if (document_.sharedPlan() == entry->result->plan && document_.path().isEmpty()) {
        document_.reset(project);
        train(document_.sharedPlan());
    } else {
        train(makePlan(project));
    }
}

} // namespace lrlab::ui
