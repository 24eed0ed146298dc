#pragma once

#include "core/project/plan.h"

#include <QObject>
#include <QUndoStack>

namespace lrlab::ui {

/// The project being edited. It is always valid: a change that would break it throws an InputError and
/// leaves everything as it was.
class Document : public QObject {
    Q_OBJECT
public:
    explicit Document(QObject* parent = nullptr);

    const PlanPtr& sharedPlan() const { return plan_; }
    const Plan& plan() const { return *plan_; }
    const Project& project() const { return plan_->project; }
    QUndoStack& undoStack() { return undo_; }

    /// One undo step, unless nothing changes. The design stays tied to its config.
    void edit(const QString& label, Project project);
    void tie(std::optional<ConfigLink> config);

    /// Edits leave that many steps as they are, or are refused.
    void setLockedSteps(Step steps);
    Step lockedSteps() const { return locked_; }

    /// Shows a state of a drag. However many there are, `commitPreview` makes one undo step of them.
    void preview(Project project);
    void commitPreview(const QString& label);
    void cancelPreview();
    bool previewing() const { return plan_ != committed_; }

    /// Takes an engine's word on the user's own data or script. It is no edit, and undo does not forget it,
    /// unless groups must change to fit: then that is an edit, and this returns why they did not.
    QString learn(const Spec& subject, const Description& described);
    /// The same for a project that `edit` is about to get.
    void remember(const Spec& subject, const Description& described);

    /// The group whose curves are under the handles and in the forms.
    std::size_t selectedGroup() const { return selected_; }
    /// Sorted, and with `selectedGroup` among them. A form's entry goes to all of them.
    const GroupIndices& selectedGroups() const { return selection_; }
    void selectGroup(std::size_t group) { selectGroups({group}, group); }
    void selectGroups(GroupIndices groups, std::size_t lead);

    /// Starts afresh from a project that has no file.
    void reset(Project project);
    void open(const QString& path);
    /// Opens the file at `path`, and if `modified` makes `project` an edit of it. With no such file to open,
    /// it is `project` that is opened. `digest` is the `fileDigest` that it was an edit of.
    void recover(const QString& path, const QByteArray& digest, Project project, bool modified);
    const QByteArray& fileDigest() const { return fileDigest_; }
    /// Whether the file holds something else than when it was last read or written here.
    bool fileHasChanged() const;
    /// Takes what the file holds now, as an edit. False when that is what the document has already.
    bool followFile();
    /// The project is in no file, although it has not been edited.
    void markUnsaved();
    /// Returns where the old file was copied to if saving would have lost its comments; else empty.
    QString save(const QString& path);
    const QString& path() const { return path_; }
    /// The undo stack cannot say, since it also holds the removal of runs.
    bool modified() const;

signals:
    /// Another project is about to take this one's place.
    void aboutToReset();
    /// The plan or the selection changed.
    void changed();
    /// The user made a change, other than an undo or a redo.
    void edited(const lrlab::Plan& before);
    /// The path or the need to save changed.
    void fileStateChanged();
    void lockChanged();

private:
    class Swap;
    /// The plan with what has been learnt since it was made, if that suits it.
    PlanPtr informed(PlanPtr plan) const;
    PlanPtr planOfEdit(Project project) const;
    void show(PlanPtr plan);
    void push(const QString& label, PlanPtr plan);

    PlanPtr plan_;
    PlanPtr committed_;
    /// Null when no file has any state of the project.
    PlanPtr saved_;
    std::vector<std::pair<Spec, Description>> learnt_;
    Step locked_ = 0;
    std::size_t selected_ = 0;
    GroupIndices selection_{0};
    QString path_;
    QByteArray fileDigest_;
    bool fileHasComments_ = false;
    QUndoStack undo_;
};

} // namespace lrlab::ui
