#include "ui/landscape/surface_bar.h"

#include "core/base/input_error.h"
#include "core/landscape/race.h"
#include "ui/base/qt_text.h"
#include "ui/forms/row_list.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

/// A field of the surface on a logarithmic slider, whose left end is the field's lower bound.
class SurfaceBar::FieldSlider : public QWidget {
public:
    FieldSlider(Document& document, const char* name, double low, double high)
        : document_(document), field_(*surfaceKind().findField(name)), low_(low),
          slider_(new Scrubber(name, qt(field_.label), qt(field_.help))), value_(makeLabel("")) {
        slider_->setRange(0, qRound(notchesInDecade * std::log10(high / low)));
        slider_->setMinimumWidth(60);
        slider_->setMaximumWidth(170);
        setWidthOfText(value_, "0.000", 4);
        QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 6, this);
        row->addWidget(makeLabel("muted", qt(field_.label).toLower()));
        row->addWidget(slider_, 1);
        row->addWidget(value_);
        row->addStretch(0);
        const QString label = SurfaceBar::tr("Change %1").arg(qt(field_.label));
        connect(slider_, &QSlider::valueChanged, this, [this, label](int notch) {
            Project project = document_.project();
            project.model = project.model->with(
                field_.name, notch == 0 ? field_.bounds.low
                                        : roundToDigits(low_ * std::pow(10, notch / notchesInDecade), 2));
            slider_->isSliderDown() ? document_.preview(project) : document_.edit(label, project);
        });
        connect(slider_, &QSlider::sliderReleased, this, [this, label] { document_.commitPreview(label); });
    }

    void present(const Spec& model) {
        const double value = model.number(field_.name);
        const QSignalBlocker notAnEdit(slider_);
        slider_->setValue(value <= low_ ? 0 : qRound(notchesInDecade * std::log10(value / low_)));
        value_->setText(value == 0 ? SurfaceBar::tr("off") : qt(brief(value)));
    }

private:
    static constexpr double notchesInDecade = 20;

    Document& document_;
    const Field& field_;
    double low_;
    QSlider* slider_;
    QLabel* value_;
};

SurfaceBar::SurfaceBar(Document& document, const QList<QWidget*>& trailing)
    : document_(document), function_(new ChoiceBox),
      condition_(new FieldSlider(document, "condition", 1, 1000)),
      noise_(new FieldSlider(document, "noise", 0.01, 100)), formula_(new Form(QBoxLayout::LeftToRight)) {
    function_->setObjectName("surface");
    function_->setAccessibleName(tr("Surface"));
    function_->setToolTip(
        toolTipText(tr("The surface to race on. Choosing one also tunes each racer's rate for it")));
    function_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(function_, &QComboBox::activated, this,
            [this] { choose(function_->currentData().toString().toStdString()); });
    connect(&document, &Document::aboutToReset, this, [this] { replaced_.reset(); });
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 12);
    row->addWidget(function_);
    row->addWidget(condition_, 3);
    row->addWidget(noise_, 3);
    row->addStretch(1);
    for (QWidget* widget : trailing) {
        row->addWidget(widget);
    }
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {10, 6, 12, 2}, 2, this);
    rows->addLayout(row);
    rows->addWidget(formula_);
}

void SurfaceBar::refresh() {
    const std::optional<Spec>& model = document_.project().model;
    const Surface surface(isSurface(model) ? *model : Spec(surfaceKind()));
    FormRow choice = functionRow({}, surface);
    if (const bool races = isSurface(model); !races || replaced_) {
        const QString noModel = races ? tr("Your schedule") : tr("Choose a surface");
        choice.choices.prepend(
            {"model", (races ? replaced_->model : model) ? tr("Your model") : noModel, {}});
        choice.value = races ? choice.value : "model";
    }
    if (function_->count() != choice.choices.size() ||
        function_->itemText(0) != choice.choices.first().label) {
        function_->clear();
        for (const FormRow::Choice& one : choice.choices) {
            function_->addItem(one.label, one.value);
            function_->setItemData(function_->count() - 1, toolTipText(one.help), Qt::ToolTipRole);
        }
    }
    function_->setCurrentIndex(function_->findData(choice.value));
    condition_->setVisible(surface.isBowl());
    noise_->setVisible(isSurface(model));
    formula_->setVisible(!surface.function());
    RowList list(document_, this, false);
    if (isSurface(model)) {
        condition_->present(*model);
        noise_->present(*model);
    }
    if (!surface.function()) {
        addFormulaRow(list, "surface.");
        list.rows().back().type = FormRow::Type::Text;
    }
    formula_->setRows(list.rows());
}

void SurfaceBar::choose(const std::string& name) {
    Project project = document_.project();
    const bool ofModel = !isSurface(project.model);
    if (name == "model" && !ofModel) {
        document_.edit(tr("Bring Back Design"), replaced_.value());
    }
    if (name == "model" || (!ofModel && Surface(*project.model).function() == functionNamed(name))) {
        return;
    }
    try {
        replaced_ = ofModel ? project : replaced_;
        const Spec bowl(surfaceKind(), {{"name", std::string("bowl")}});
        project.model = withFunction(ofModel ? bowl : *project.model, functionNamed(name));
        Project race = ofModel ? starterRace(*project.model) : withTunedRates(project);
        race.folder = project.folder;
        document_.edit(tr("Change Surface"), race);
        emit chosen(ofModel);
    } catch (const InputError& error) {
        refresh();
        emit problem(sentence(qt(error.what())));
    }
}

} // namespace lrlab::ui
