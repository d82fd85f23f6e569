#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QTemporaryDir>
#include <QTest>

#include <QSettings>
#include "ui/document/examples.h"
#include "ui/widgets/scene_view.h"
#include "ui/window/main_window.h"

namespace matlens::test {

/// The real window at 1280×720, driven through its own keys and mouse.
class WindowFixture {
 public:
  explicit WindowFixture(const ProblemText& text = firstExample(),
                         std::span<const Backend> backends = builtInBackends().first(3))
      : window(optionsFor(text, backends)) {
    window.resize(1280, 720);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
      throw std::runtime_error("The window did not appear.");
  }

  template <class Widget = QWidget>
  Widget& find(const QString& name = {}) const {
    // Views have controls of the same name, so a visible one comes first.
    const QList<Widget*> widgets = window.findChildren<Widget*>(name);
    if (widgets.isEmpty()) throw std::runtime_error("No widget is named " + name.toStdString());
    return *std::ranges::max(widgets, {}, &QWidget::isVisible);
  }

  /// Also repaints, as the screen would between two inputs.
  template <class SceneType>
  SceneType& scene(const QString& name) const {
    QCoreApplication::processEvents();
    return dynamic_cast<SceneType&>(*find<SceneView>(name).scene());
  }

  /// What a screen reader would say about a widget.
  std::string says(const QString& name) const {
    return find(name).accessibleDescription().toStdString();
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(window.windowHandle(), key, modifiers);
    QCoreApplication::processEvents();
  }

  void type(const QString& field, const QString& text) const {
    click(field);
    press(Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(QApplication::focusWidget(), text);
    QCoreApplication::processEvents();
  }

  QPoint inWindow(const QString& name, QPointF point) const {
    return find(name).mapTo(&window, point).toPoint();
  }
  void hover(const QString& name, QPointF point) const {
    QTest::mouseMove(window.windowHandle(), inWindow(name, point));
  }
  void click(const QString& name, QPointF point) const {
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, inWindow(name, point));
  }
  void click(const QString& name) const {
    QCoreApplication::processEvents();
    click(name, find(name).rect().center());
  }

  /// Presses Run and waits for the end.
  SharedResults run() {
    click("run");
    return QTest::qWaitFor([&] { return !window.backgroundRun().isRunning(); }, 120'000)
               ? window.document().results()
               : nullptr;
  }

  MainWindow window;
  QTemporaryDir folder;

 private:
  static WindowOptions optionsFor(const ProblemText& text, std::span<const Backend> backends) {
    static const QTemporaryDir settings;  // Never the user's own.
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    QSettings().clear();
    WindowOptions options{
        .text = text, .run = {.repeats = 3}, .theme = ThemeChoice::Light, .backends = backends};
    for (const Backend& backend : backends) options.run.optionalBackends.push_back(backend.name);
    return options;
  }
};

}  // namespace matlens::test
