;;; concept-search.el --- Search Java code in plain English  -*- lexical-binding: t -*-

;; Load this file from your init file.  In a Java buffer, run M-x eglot, then M-x concept-search.

(require 'eglot)

(add-to-list 'eglot-server-programs '((java-mode java-ts-mode) . ("concept-search" "lsp")))

(defun concept-search--row (result)
  "A line that describes RESULT."
  (format "%s  %s:%d"
          (plist-get result :signature)
          (file-name-nondirectory (concept-search--file result))
          (1+ (plist-get (concept-search--start result) :line))))

(defun concept-search--start (result)
  (plist-get (plist-get result :selectionRange) :start))

;; Newer versions of Eglot make this function public, under another name.
(defun concept-search--file (result)
  (funcall (if (fboundp 'eglot-uri-to-path) 'eglot-uri-to-path 'eglot--uri-to-path)
           (plist-get result :uri)))

(defun concept-search (query)
  "Jump to a declaration that answers QUERY.  The best is listed first."
  (interactive "sConcept Search: ")
  (let* ((server (or (eglot-current-server) (user-error "Run M-x eglot in a Java buffer first")))
         (answer (jsonrpc-request server :conceptSearch/search (list :query query :limit 30)))
         (rows (mapcar (lambda (result) (cons (concept-search--row result) result))
                       (plist-get answer :results)))
         (complete (eq (plist-get answer :complete) t))
         (table (lambda (text predicate action)
                  (if (eq action 'metadata)
                      '(metadata (display-sort-function . identity) (cycle-sort-function . identity))
                    (complete-with-action action rows text predicate)))))
    (unless rows (user-error (if complete "No results" "Nothing yet: still indexing")))
    (let* ((prompt (if complete "Go to: " "Go to (still indexing): "))
           (choice (minibuffer-with-setup-hook #'minibuffer-completion-help
                     (completing-read prompt table nil t nil nil (caar rows))))
           (result (cdr (assoc choice rows))))
      (xref-push-marker-stack)
      (find-file (concept-search--file result))
      (goto-char (eglot--lsp-position-to-point (concept-search--start result))))))

(provide 'concept-search)
