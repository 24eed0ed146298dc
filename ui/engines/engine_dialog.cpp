#include "ui/engines/engine_dialog.h"

#include "core/base/input_error.h"
#include "core/client/engine_kinds.h"
#include "ui/base/qt_text.h"
#include "ui/lab/engines.h"
#include "ui/lab/saved_engines.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_row.h"

namespace lrlab::ui {
namespace {

/// A name is needed only where the host does not make one.
Spec named(const Spec& engine) {
    if (engine.find("name")) {
        return engine;
    }
    const std::string host = engine.find("host") ? engine.text("host") : engine.kind().label;
    return engine.with("name", host.substr(host.find('@') + 1));
}

} // namespace

void EngineDialog::open(Engines& engines, const Spec& engine, QWidget* parent) {
    auto* dialog = new EngineDialog(engines, engine, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->QDialog::open();
}

EngineDialog::EngineDialog(Engines& engines, const Spec& engine, QWidget* parent)
    : QDialog(parent), engines_(engines), engine_(engine),
      oldName_(engine.find("name") ? engine.text("name") : ""), form_(new Form(QBoxLayout::TopToBottom)),
      command_(makeLabel("rule")), error_(makeLabel("error")) {
    const bool isNew = oldName_.empty();
    setWindowTitle(tr("%1 Engine").arg(qt(engine.kind().label)));
    QLabel* help = makeLabel("muted", qt(engine.kind().help) + ' ' +
                                          tr("The paths of data and scripts are read over there."));
    command_->setObjectName("engineCommand");
    command_->setFont(codeFont());
    command_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    command_->setToolTip(
        tr("What lrlab runs. Try it in a terminal: it should print a line that starts {\"type\":\"hello\""));
    error_->setObjectName("engineError");
    for (QLabel* label : {help, command_, error_}) {
        label->setWordWrap(true);
        label->setFixedWidth(fontMetrics().averageCharWidth() * 72);
    }
    QPushButton* accept = makeButton("saveEngine", "primary", isNew ? tr("Add and use") : tr("Save"),
                                     tr("Keeps it in your settings. No project holds it"));
    QPushButton* cancel = makeButton("cancelEngine", "", tr("Cancel"), tr("Closes this and changes nothing"));
    accept->setDefault(true);
    connect(accept, &QPushButton::clicked, this, &EngineDialog::save);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    QBoxLayout* buttons = makeButtonRow({cancel, accept});
    if (!isNew) {
        QPushButton* remove =
            makeButton("removeEngine", "", tr("Remove"), tr("Takes it out of the device menu"));
        connect(remove, &QPushButton::clicked, this, [this, id = engineId(engine)] {
            saveEngine(std::nullopt, oldName_);
            engines_.replace(id, {});
            QDialog::accept();
        });
        buttons->insertWidget(0, remove);
    }
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 14, 16, 14}, 10, this);
    for (QWidget* part : std::initializer_list<QWidget*>{help, form_, command_, error_}) {
        column->addWidget(part);
    }
    column->addLayout(buttons);
    column->setSizeConstraint(QLayout::SetFixedSize);
    refresh();
    form_->findChild<QWidget*>("engine.name")->setFocus();
}

void EngineDialog::refresh() {
    std::vector<FormRow> rows;
    for (const Field& field : engine_.kind().fields) {
        FormRow row = fieldRow("engine.", engine_, field, [this, &field](const Spec& changed) {
            engine_ = changed.find(field.name) && *changed.find(field.name) == Value(std::string())
                          ? changed.with(field.name, std::nullopt)
                          : changed;
            refresh();
        });
        row.type = FormRow::Type::Text;
        rows.push_back(std::move(row));
    }
    rows.front().placeholder = qt(named(engine_).text("name"));
    form_->setRows(rows);
    error_->hide();
    try {
        checkSpec(named(engine_), "");
        command_->setText(qt(engineCommand(engine_)));
        command_->setVisible(!engine_.kind().findField("command"));
    } catch (const InputError&) {
        command_->hide();
    }
}

void EngineDialog::save() {
    const Spec engine = named(engine_);
    const auto missing = std::ranges::find_if(
        engine.kind().fields, [&](const Field& field) { return field.required && !engine.find(field.name); });
    if (missing != engine.kind().fields.end()) {
        error_->setText(tr("%1 is missing.").arg(qt(missing->label)));
    } else if (engine.text("name") != oldName_ && savedEngine(engineId(engine))) {
        error_->setText(tr("Another engine is already called “%1”.").arg(qt(engine.text("name"))));
    } else if (form_->firstError().isEmpty()) {
        saveEngine(engine, oldName_);
        if (oldName_.empty()) {
            engines_.choose(engineId(engine));
        } else {
            engines_.replace(engineId(engine.with("name", oldName_)), engineId(engine));
        }
        accept();
        return;
    }
    error_->show();
}

} // namespace lrlab::ui
