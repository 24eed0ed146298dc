#include "ui/user_data/task_setup.h"

#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "core/project/own_task.h"
#include "ui/base/qt_text.h"
#include "ui/lab/saved_engines.h"
#include "ui/user_data/data_dialog.h"
#include "ui/user_data/script_dialog.h"
#include "ui/widgets/banner.h"

#include <QFileInfo>
#include <QGuiApplication>

namespace lrlab::ui {
namespace {

QDateTime modifiedTime(const std::optional<Spec>& subject) {
    return subject ? QFileInfo(qt(subject->text(pathFieldOf(*subject)))).lastModified() : QDateTime();
}

} // namespace

TaskSetup::TaskSetup(Document& document, Lab& lab, Banner& banner, QWidget* window)
    : QObject(window), document_(document), lab_(lab), banner_(banner), window_(window) {
    // Queued, since opening a project stops all work just after the document has changed.
    connect(&document, &Document::changed, this, &TaskSetup::follow, Qt::QueuedConnection);
    connect(&lab, &Lab::engineChanged, this, &TaskSetup::follow, Qt::QueuedConnection);
    connect(&lab, &Lab::updated, this, &TaskSetup::collect, Qt::QueuedConnection);
    // A run fails for the same cause, and its message may come last.
    connect(&lab, &Lab::problem, this, &TaskSetup::offerRemedy, Qt::QueuedConnection);
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, &TaskSetup::noticeChangedFiles);
}

bool TaskSetup::awaitsConsent() const {
    return !lab_.access().allows(scriptOf(subjectOf(document_.project())));
}

bool TaskSetup::postpones(std::function<void()> command) {
    if (awaitsConsent() || filesHaveChanged()) {
        reload();
    } else if (!request_) {
        return false;
    }
    postponed_ = std::move(command);
    return true;
}

void TaskSetup::chooseData(const std::optional<Spec>& data) {
    const std::optional<Spec> own = relocated(document_.project(), {}).data;
    Spec first(findKind(dataSources(), "csv"));
    if (data) {
        first = own && own->given().contains("batch_size")
                    ? data->with("batch_size", own->number("batch_size"))
                    : *data;
    } else if (own && dataSource(*own).isOwn()) {
        first = *own;
    }
    DataDialog::open(
        lab_, first,
        [this](const Spec& chosen, const DataInfo& info) {
            const PlanPtr before = document_.sharedPlan();
            lastQuestionFailed_ = false;
            const Project project = withOwnData(*before, chosen, info);
            document_.remember(*subjectOf(project), *project.described);
            document_.edit(tr("Change Data"), project);
            QStringList changes;
            if (!before->project.model || &before->project.model->kind() != &project.model->kind()) {
                changes << tr("The model is now the %1, which suits this data.")
                               .arg(qt(project.model->kind().label));
            }
            if (project.length != before->project.length) {
                changes << tr("An epoch is only %1, so the run is now %2.")
                               .arg(qt(counted(*document_.plan().timeline.stepsPerEpoch, "step")),
                                    qt(project.length.label()));
            }
            banner_.hide();
            if (!changes.isEmpty()) {
                banner_.showNotice(changes.join(' '));
            }
            emit becameReady();
        },
        window_);
}

void TaskSetup::chooseScript(const QString& path) {
    const std::optional<Spec> own = relocated(document_.project(), {}).model;
    Spec first(findKind(modelKinds(), "python"));
    if (isScript(own) && (path.isEmpty() || path.toStdString() == scriptOf(own))) {
        first = *own;
    } else if (!path.isEmpty()) {
        first = first.with("script", path.toStdString());
    }
    const QDialog* dialog = ScriptDialog::open(
        lab_, first,
        [this](const Spec& model, const Description& described) {
            const Project project = withScript(document_.plan(), model, described);
            const bool isSame = subjectOf(project) == subjectOf(document_.project());
            subject_ = subjectOf(project);
            lastQuestionFailed_ = false;
            engine_ = lab_.engines().chosen();
            modified_ = modifiedTime(subject_);
            banner_.hide();
            if (!isSame) {
                document_.remember(*subject_, described);
                const bool hadModel = document_.plan().task.has_value();
                document_.edit(tr("Change Model"), project);
                if (hadModel) {
                    banner_.showOffer(tr("The peak of %1 and the momentum were chosen for the last model. A "
                                         "pretrained transformer usually "
                                         "wants 2e-5 to 1e-4 under AdamW, with β₁ at 0.9.")
                                          .arg(qt(brief(designPeak(document_.plan())))),
                                      tr("Find rate"), [this] { emit rateWanted(); });
                }
            } else {
                learn(*subject_, described);
            }
            emit becameReady();
            if (const auto command = std::exchange(postponed_, {})) {
                command();
            }
        },
        window_);
    connect(dialog, &QDialog::rejected, this, [this] {
        postponed_ = {};
        // A script that failed must not leave the design without its engine.
        if (const std::string script = scriptOf(subject_);
            lab_.access().allows(script) && script != lab_.engines().script().path) {
            banner_.clearError();
            lab_.access().serve(script);
        }
    });
}

void TaskSetup::startOver() {
    subject_.reset();
    follow();
}

void TaskSetup::follow() {
    const std::optional<Spec> subject = subjectOf(document_.project());
    if (subject == subject_ && (!subject || engine_ == lab_.engines().chosen())) {
        return;
    }
    subject_ = subject;
    ask();
}

void TaskSetup::reload() {
    const std::string script = scriptOf(subject_);
    if (awaitsConsent()) {
        chooseScript();
        return;
    }
    if (!script.empty()) {
        lab_.access().allowScript({script, savedInterpreter(qt(script)).toStdString()});
    }
    banner_.hide();
    ask();
    postponed_ = [this] { emit becameReady(); };
}

void TaskSetup::ask() {
    if (const DescribeRequestPtr old = std::exchange(request_, nullptr)) {
        lab_.access().withdraw(*old);
    }
    postponed_ = {};
    lastQuestionFailed_ = false;
    engine_ = lab_.engines().chosen();
    modified_ = modifiedTime(subject_);
    if (awaitsConsent()) {
        offerScript();
    } else if (subject_) {
        request_ = lab_.access().ask(*subject_);
    }
}

void TaskSetup::offerScript() {
    banner_.showOffer(tr("This project's model is a Python script, %1. Nothing of it has been run.")
                          .arg(qt(fileNameOf(*subject_))),
                      tr("Run it…"), [this] { chooseScript(); });
}

void TaskSetup::offerRemedy() {
    if (banner_.text().contains("has changed since it was read")) {
        banner_.addOffer(tr("Reload"), [this] { reload(); });
    } else if (lastQuestionFailed_) {
        const bool isData = scriptOf(subject_).empty();
        banner_.addOffer(isData ? tr("Locate or correct…") : tr("Change…"),
                         [this, isData] { isData ? chooseData() : chooseScript(); });
    }
}

void TaskSetup::collect() {
    if (!request_ || !request_->done()) {
        return;
    }
    const DescribeRequestPtr request = std::exchange(request_, nullptr);
    const QString name = qt(fileNameOf(request->subject()));
    const QString failed =
        scriptOf(request->subject()).empty() ? tr("Could not read %1: %2") : tr("Could not run %1: %2");
    const auto command = std::exchange(postponed_, {});
    if (request->failure()) {
        lastQuestionFailed_ = true;
        banner_.showError(failed.arg(name, qt(request->failure()->message)));
        offerRemedy();
        return;
    }
    try {
        if (request->answer()) {
            learn(request->subject(), *request->answer());
        }
        if (request->answer() && command) {
            command();
        }
    } catch (const InputError& error) {
        banner_.showError(tr("The design does not suit %1: %2").arg(name, qt(error.what())));
    }
}

void TaskSetup::learn(const Spec& subject, const Description& described) {
    if (const QString misfit = document_.learn(subject, described); !misfit.isEmpty()) {
        banner_.showOffer(tr("The groups did not fit the model, and were changed so that they do. %1.")
                              .arg(sentence(misfit)),
                          tr("Undo"), [this] { document_.undoStack().undo(); });
    }
}

bool TaskSetup::filesHaveChanged() const {
    return subject_ && subject_ == subjectOf(document_.project()) && modifiedTime(subject_) != modified_;
}

void TaskSetup::noticeChangedFiles() {
    if (QGuiApplication::applicationState() == Qt::ApplicationActive && !awaitsConsent() &&
        filesHaveChanged() && noticed_ != modifiedTime(subject_)) {
        noticed_ = modifiedTime(subject_);
        banner_.showOffer(tr("%1 has changed.").arg(qt(fileNameOf(*subject_))), tr("Reload"),
                          [this] { reload(); });
    }
}

} // namespace lrlab::ui
