#include "ui/document/document.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/configs/trainers.h"
#include "core/project/edits.h"
#include "core/project/locked_past.h"
#include "core/project/own_task.h"
#include "core/project/project_file.h"
#include "core/project/script_groups.h"
#include "core/project/tied_edits.h"
#include "ui/base/qt_text.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace lrlab::ui {
namespace {

/// Empty for what is not a file that can be read.
QByteArray digestOf(const QString& path) {
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    return QFileInfo(path).isFile() && file.open(QFile::ReadOnly) && hash.addData(&file) ? hash.result()
                                                                                         : QByteArray();
}

} // namespace

/// The one undo command: the project is a value, so an edit is the value before and the value after.
class Document::Swap : public QUndoCommand {
public:
    Swap(Document& document, const QString& label, PlanPtr after)
        : QUndoCommand(label), document_(document), before_(document.committed_), after_(std::move(after)) {}

    void undo() override { document_.show(document_.committed_ = document_.informed(before_)); }
    void redo() override { document_.show(document_.committed_ = document_.informed(after_)); }

private:
    Document& document_;
    PlanPtr before_;
    PlanPtr after_;
};

Document::Document(QObject* parent)
    : QObject(parent), plan_(makePlan(starterProject())), committed_(plan_), saved_(plan_) {
    connect(&undo_, &QUndoStack::indexChanged, this, &Document::fileStateChanged);
}

void Document::edit(const QString& label, Project project) { push(label, planOfEdit(std::move(project))); }

void Document::tie(std::optional<ConfigLink> config) {
    Project project = committed_->project;
    project.config = std::move(config);
    push(project.config ? tr("Tie to Config") : tr("Untie"), makePlan(project));
}

PlanPtr Document::planOfEdit(Project project) const {
    const Project& now = committed_->project;
    project.config = relocated({.folder = now.folder, .config = now.config}, project.folder).config;
    const auto trainer = std::ranges::find(trainers(), now.config ? now.config->format : "", &Kind::name);
    const bool floorIsShare =
        trainer != trainers().end() && findTrainer((*trainer)->name).traits.floorIsShare;
    return planKeepingPast(*committed_, keepingTie(*committed_, std::move(project), floorIsShare), locked_);
}

void Document::preview(Project project) { show(planOfEdit(std::move(project))); }

void Document::setLockedSteps(Step steps) {
    if (std::exchange(locked_, steps) != steps) {
        emit lockChanged();
    }
}

void Document::commitPreview(const QString& label) { push(label, plan_); }

void Document::cancelPreview() { show(committed_); }

void Document::push(const QString& label, PlanPtr plan) {
    if (plan->project == committed_->project) {
        show(committed_);
    } else {
        const PlanPtr before = committed_;
        undo_.push(new Swap(*this, label, std::move(plan)));
        emit edited(*before);
    }
}

bool Document::modified() const {
    if (committed_ == saved_ || !saved_ || !committed_->project.described) {
        return committed_ != saved_;
    }
    Project now = committed_->project;
    now.described = saved_->project.described;
    return now != saved_->project;
}

void Document::remember(const Spec& subject, const Description& described) {
    std::erase_if(learnt_, [&](const auto& known) { return known.first == subject; });
    learnt_.emplace_back(subject, described);
}

QString Document::learn(const Spec& subject, const Description& described) {
    remember(subject, described);
    Project project = committed_->project;
    if (subjectOf(project) != subject || !differs(*project.described, described)) {
        return {};
    }
    try {
        show(committed_ = makePlan(followingScript(project, described)));
    } catch (const InputError& error) {
        edit(tr("Fit Groups"), withDescription(project, described));
        return qt(error.what());
    }
    return {};
}

PlanPtr Document::informed(PlanPtr plan) const {
    const auto known =
        std::ranges::find(learnt_, subjectOf(plan->project), &std::pair<Spec, Description>::first);
    if (known == learnt_.end() || !differs(*plan->project.described, known->second)) {
        return plan;
    }
    Project project = plan->project;
    project.described = known->second;
    try {
        return makePlan(std::move(project));
    } catch (const InputError&) {
        return plan;
    }
}

void Document::show(PlanPtr plan) {
    const PlanPtr old = std::exchange(plan_, std::move(plan));
    const std::vector<GroupPlan>& groups = plan_->groups;
    if (groups.size() != old->groups.size()) {
        // The selection follows the names, as far as they are still there.
        const auto placeOf = [&](std::size_t was) {
            return static_cast<std::size_t>(
                std::ranges::find(groups, old->groups[was].name, &GroupPlan::name) - groups.begin());
        };
        const std::size_t first = std::min(selection_.front(), groups.size() - 1);
        std::ranges::transform(selection_, selection_.begin(), placeOf);
        std::erase(selection_, groups.size());
        std::ranges::sort(selection_);
        selection_ = selection_.empty() ? GroupIndices{first} : selection_;
        selected_ = placeOf(selected_) < groups.size() ? placeOf(selected_) : selection_.front();
    }
    // The head has the shared curve as it is typed, where the first block may have a sliver of it.
    if (old->groups.size() == 1 && groups.size() > 1 && hasDepths(plan_->project)) {
        selection_ = {selected_ = groups.size() - 1};
    }
    emit changed();
}

void Document::selectGroups(GroupIndices groups, std::size_t lead) {
    lead = std::ranges::binary_search(groups, lead) ? lead : groups.front();
    if ((groups != selection_ || lead != selected_) && groups.back() < plan_->groups.size()) {
        selection_ = std::move(groups);
        selected_ = lead;
        emit changed();
    }
}

void Document::reset(Project project) {
    // The window reads no data itself: the files are the engine's, and may be large.
    project.described = project.described.value_or(Description());
    const PlanPtr plan = makePlan(std::move(project));
    emit aboutToReset();
    learnt_.clear();
    locked_ = 0;
    saved_ = committed_ = plan;
    path_.clear();
    fileHasComments_ = false;
    selected_ = 0;
    selection_ = {0};
    plan_ = committed_;
    undo_.clear();
    emit changed();
    emit fileStateChanged();
}

void Document::open(const QString& path) {
    const QByteArray digest = digestOf(path);
    ProjectFile file = readProject(path.toStdString());
    reset(std::move(file.project));
    path_ = path;
    fileDigest_ = digest;
    fileHasComments_ = file.hasComments;
    emit fileStateChanged();
}

void Document::recover(const QString& path, const QByteArray& digest, Project project, bool modified) {
    project.described = project.described.value_or(Description());
    const PlanPtr plan = makePlan(project);
    try {
        open(path);
    } catch (const InputError&) {
        reset(std::move(project));
        markUnsaved();
        return;
    }
    if (modified && plan->project != committed_->project) {
        fileDigest_ = digest;
        push(tr("Unsaved Work"), plan);
    }
}

bool Document::fileHasChanged() const { return !path_.isEmpty() && digestOf(path_) != fileDigest_; }

bool Document::followFile() {
    const QByteArray digest = digestOf(path_);
    auto [project, hasComments] = readProject(path_.toStdString());
    project.described = subjectOf(project) == subjectOf(committed_->project)
                            ? committed_->project.described
                            : project.described.value_or(Description());
    const PlanPtr before = committed_;
    push(tr("Load Changed File"), makePlan(std::move(project)));
    saved_ = committed_;
    fileDigest_ = digest;
    fileHasComments_ = hasComments;
    emit fileStateChanged();
    return committed_ != before;
}

void Document::markUnsaved() {
    saved_ = nullptr;
    emit fileStateChanged();
}

QString Document::save(const QString& path) {
    QString backup;
    if (fileHasComments_ && path == path_ && QFile::exists(path)) {
        backup = path + ".orig";
        for (int number = 2; QFile::exists(backup); ++number) {
            backup = path + ".orig" + QString::number(number);
        }
        std::filesystem::copy_file(path.toStdString(), backup.toStdString());
    }
    const std::filesystem::path file = realFileOf(path.toStdString());
    writeProject(withNearSubject(committed_->project, file.parent_path()), file);
    path_ = path;
    fileDigest_ = digestOf(path);
    fileHasComments_ = false;
    saved_ = committed_;
    emit fileStateChanged();
    return backup;
}

} // namespace lrlab::ui
