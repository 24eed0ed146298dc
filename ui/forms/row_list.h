#pragma once

#include "core/models/surface.h"
#include "ui/document/document.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// The rows of the design's form for one plan. Their callbacks hold that plan, and are replaced when it
/// changes.
class RowList {
public:
    /// What an entry does to a spec.
    using Change = std::function<Spec(const Spec&)>;
    /// Makes the change to each spec that a row stands for.
    using Place = std::function<Project(const Change&)>;

    /// With `everything`, advanced fields appear even when the project does not set them.
    RowList(Document& document, QWidget* panel, bool everything);

    Document& document() const { return document_; }
    /// Its window is the parent of dialogs.
    QWidget* panel() const { return panel_; }
    const PlanPtr& plan() const { return plan_; }
    bool showsEverything() const { return everything_; }
    std::size_t group() const { return document_.selectedGroup(); }
    const GroupIndices& groups() const { return document_.selectedGroups(); }

    void add(FormRow row) { rows_.push_back(std::move(row)); }
    /// `what` names the undo step.
    void add(FormRow row, const QString& what, const std::function<Project(const std::string&)>& edited);
    void addKind(FormRow row, const QString& what, const Registry& registry, const Kind& kind,
                 const std::function<Project(const Kind&)>& edited);
    void addField(const QString& prefix, const Spec& spec, const Field& field, const Place& place);
    /// Those that are not advanced, or are given, or all with `everything`.
    /// One of the project's own.
    void addSetting(const char* name);
    void addFields(const QString& prefix, const Spec& spec, const Place& place);
    /// With several groups it says whose the setting is, and has a link that overrides or inherits it.
    void addSharedHeading(const QString& id, const QString& title, bool own,
                          const std::function<Project(bool own)>& setOwn);
    FormRow::Link link(const QString& id, const QString& text, const QString& help, const QString& undoLabel,
                       const std::function<Project()>& edited) const;

    std::vector<FormRow>& rows() { return rows_; }

private:
    Document& document_;
    QWidget* panel_;
    PlanPtr plan_;
    bool everything_;
    std::vector<FormRow> rows_;
};

QList<FormRow::Choice> choicesOf(const Registry& registry);

/// The choice among the built-in functions and a formula, with nothing to commit it.
FormRow functionRow(const QString& id, const Surface& surface);

/// For a surface that has a formula.
void addFormulaRow(RowList& list, const QString& prefix);

} // namespace lrlab::ui
