#include "ui/user_data/script_dialog.h"

#include "core/base/input_error.h"
#include "core/project/own_task.h"
#include "ui/base/qt_text.h"
#include "ui/lab/saved_engines.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_row.h"
#include "ui/widgets/file_dialogs.h"

#include <QPlainTextEdit>
#include <QProgressBar>

namespace lrlab::ui {
namespace {

constexpr qint64 mostShownBytes = 200'000;

QString textOf(const QString& path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QFile::ReadOnly)
               ? QString::fromUtf8(file.read(mostShownBytes))
               : QString();
}

} // namespace

QDialog* ScriptDialog::open(Lab& lab, const Spec& model, Use use, QWidget* parent) {
    auto* dialog = new ScriptDialog(lab, model, std::move(use), parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->QDialog::open();
    return dialog;
}

ScriptDialog::ScriptDialog(Lab& lab, const Spec& model, Use use, QWidget* parent)
    : QDialog(parent), lab_(lab), model_(model), interpreter_(savedInterpreter(qt(scriptOf(model)))),
      use_(std::move(use)), form_(new Form(QBoxLayout::TopToBottom)), caption_(makeLabel("muted")),
      code_(new QPlainTextEdit), progress_(new QProgressBar), state_(makeLabel("muted")),
      run_(makeButton("runScript", "primary", tr("Run the script"),
                      tr("Runs it, and makes its model the design's"))) {
    setWindowTitle(tr("Your Own Model"));
    caption_->setWordWrap(true);
    code_->setObjectName("scriptCode");
    code_->setAccessibleName(tr("Script"));
    code_->setReadOnly(true);
    code_->setFont(codeFont());
    code_->setLineWrapMode(QPlainTextEdit::NoWrap);
    progress_->setRange(0, 0);
    progress_->setTextVisible(false);
    state_->setObjectName("scriptState");
    state_->setWordWrap(true);
    state_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QPushButton* cancel = makeButton("cancelScript", "", tr("Cancel"), tr("Closes this and changes nothing"));
    // Enter in a field must not count as a yes.
    run_->setAutoDefault(false);
    cancel->setAutoDefault(false);
    connect(cancel, &QPushButton::clicked, this, &ScriptDialog::reject);
    connect(run_, &QPushButton::clicked, this, &ScriptDialog::run);
    connect(&lab, &Lab::updated, this, &ScriptDialog::collect, Qt::QueuedConnection);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 14, 16, 14}, 8, this);
    column->addWidget(form_);
    column->addSpacing(4);
    column->addWidget(caption_);
    column->addWidget(code_, 1);
    column->addWidget(progress_);
    column->addWidget(state_);
    column->addLayout(makeButtonRow({cancel, run_}));
    resize(QSize(fontMetrics().averageCharWidth() * 110, fontMetrics().lineSpacing() * 40)
               .boundedTo(parent->size() * 0.95));
    refresh();
    showScript();
    form_->findChild<QWidget*>("python.script")->setFocus();
}

void ScriptDialog::refresh() {
    const auto take = [this](const Spec& changed) {
        const std::string script = scriptOf(changed);
        const bool isNew = script != scriptOf(model_);
        model_ = script.empty() ? changed.with("script", std::nullopt)
                                : changed.with("script", absolutePath(qt(script)).toStdString());
        interpreter_ = isNew && interpreter_ == savedInterpreter({}) ? savedInterpreter(qt(scriptOf(model_)))
                                                                     : interpreter_;
        refresh();
        showScript();
    };
    std::vector rows{fieldRow("python.", model_, *model_.kind().findField("script"), take),
                     fieldRow("python.", model_, *model_.kind().findField("function"), take)};
    rows.back().type = FormRow::Type::Text;
    const QString remote = qt(engineName(lab_.engines().chosen()));
    if (remote.isEmpty()) {
        rows.push_back(
            {.id = "python.interpreter",
             .type = FormRow::Type::Path,
             .label = tr("Interpreter"),
             .help = tr("A Python with PyTorch and whatever the script imports, such as .venv/bin/python."),
             .value = interpreter_,
             .explained = true,
             .commit = [this](const QString& text) {
                 interpreter_ = text.trimmed().isEmpty() ? "python3" : text.trimmed();
                 refresh();
             }});
    } else {
        rows.push_back(
            {.id = "python.remote",
             .type = FormRow::Type::Remark,
             .label = tr("It runs on “%1”, with that engine's Python, so the path is read over there.")
                          .arg(remote)});
    }
    form_->setRows(rows);
    const bool busy = request_ != nullptr;
    form_->setEnabled(!busy);
    progress_->setVisible(busy);
    run_->setEnabled(!busy);
}

void ScriptDialog::showScript() {
    const QString own = textOf(qt(scriptOf(model_)));
    caption_->setText(
        own.isEmpty()
            ? tr("A script has one function, like this one. It may also return a validation loader.")
            : tr("The script:"));
    code_->setPlainText(own.isEmpty() ? textOf(":/examples/scripts/own_model.py") : own);
    report("muted", tr("A script can do whatever you can, so run only one that you trust."));
}

void ScriptDialog::report(const char* role, const QString& text) {
    setStyleProperty(state_, "role", role);
    state_->setText(text);
}

void ScriptDialog::run() {
    const std::string script = scriptOf(model_);
    const bool isHere = engineName(lab_.engines().chosen()).empty();
    if (script.empty() || (isHere && !QFileInfo(qt(script)).isFile())) {
        report("error",
               script.empty() ? tr("Choose a script first.") : tr("There is no file %1.").arg(qt(script)));
        return;
    }
    showScript();
    lab_.access().allowScript({script, interpreter_.toStdString()});
    request_ = lab_.access().ask(model_.with("weights", std::nullopt));
    report("muted", tr("Running it, and timing a step. What it prints goes to the log."));
    refresh();
}

void ScriptDialog::collect() {
    if (!request_ || !request_->done()) {
        return;
    }
    const DescribeRequestPtr request = std::exchange(request_, nullptr);
    refresh();
    // One that got as far as the script is worth remembering.
    if (request->answer() || (request->failure() && request->failure()->run != 0)) {
        saveInterpreter(qt(scriptOf(model_)), interpreter_);
    }
    if (const event::Failed* failure = request->failure()) {
        report("error", sentence(qt(failure->message)));
        if (!failure->traceback.empty()) {
            caption_->setText(tr("Where it went wrong:"));
            code_->setPlainText(qt(trim(failure->traceback)));
            code_->moveCursor(QTextCursor::End);
            code_->moveCursor(QTextCursor::StartOfLine);
        }
    } else if (request->answer()) {
        try {
            use_(model_, *request->answer());
            accept();
        } catch (const InputError& error) {
            report("error", tr("The design does not suit this model: %1").arg(qt(error.what())));
        }
    }
}

void ScriptDialog::reject() {
    if (const DescribeRequestPtr request = std::exchange(request_, nullptr)) {
        lab_.access().withdraw(*request);
    }
    QDialog::reject();
}

} // namespace lrlab::ui
