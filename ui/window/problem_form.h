#pragma once

#include <map>

#include "engine/problem/problem_text.h"
#include "ui/widgets/widgets.h"

namespace matlens {

class Document;

/// A field for each part of the problem, with any complaint about it right below.
class ProblemForm : public QWidget {
  Q_OBJECT

 public:
  explicit ProblemForm(Document& document);

  /// The rarer fields, for the owner to place and reveal.
  QWidget* extras() const { return extras_; }
  /// The names of those that have a value.
  QStringList extrasInUse() const;
  bool hasErrorInExtras() const;
  void focusFirstField();

 signals:
  void runRequested();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Entry {
    std::string ProblemText::* member;
    QWidget* editor;
    QLabel* complaint;
  };
  struct Choice {
    std::string_view value;
    QString label;
  };

  QLineEdit* makeLine(const QString& placeholder);
  QComboBox* makeChoice(const std::vector<Choice>& choices);
  QLineEdit* makeOperand(const QString& placeholder);
  void addField(QGridLayout& grid, int row, int column, int span, std::string_view name,
                const QString& label, QWidget* editor, QLayout* around = nullptr);
  void addOperand(QGridLayout& grid, int row, const QString& letter, bool ProblemText::* transpose,
                  bool ProblemText::* adjoint);
  void set(const QWidget& editor, const QString& value, bool typed);
  void refresh();
  const Entry* faultyEntry() const;

  Document& document_;
  QWidget* extras_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<std::pair<bool ProblemText::*, QAbstractButton*>> flags_;
};

}  // namespace matlens
