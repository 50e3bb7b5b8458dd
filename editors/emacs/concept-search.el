;;; concept-search.el --- Search Java and Kotlin code in plain English  -*- lexical-binding: t -*-

;; Load this file from your init file.  In a Java or Kotlin buffer, run M-x eglot, then
;; M-x concept-search or M-x concept-search-similar.

(require 'eglot)

(add-to-list 'eglot-server-programs
             '((java-mode java-ts-mode kotlin-mode kotlin-ts-mode) . ("concept-search" "lsp")))

(defvar-local concept-search--origin nil
  "In a library's file, which belongs to no project, the server that found it.")

(defun concept-search--ours-p (server)
  (and server (equal (plist-get (eglot--server-info server) :name) "concept-search")))

(defun concept-search--server ()
  "This buffer's server, or its project's, so that a log or a shell can be searched from."
  (or concept-search--origin
      (seq-find #'concept-search--ours-p
                (cons (eglot-current-server) (gethash (project-current) eglot--servers-by-project)))
      (user-error "Run M-x eglot in a Java or Kotlin buffer first")))

(defun concept-search--row (result)
  "A line that describes RESULT."
  (let ((library (plist-get result :library))
        (facts (remove "" (remq nil (list (concept-search--route result)
                                          (concept-search--matched-line result)
                                          (plist-get result :why))))))
    (format "%s  %s%s:%d%s"
            (plist-get result :signature)
            (if library (concat library (if (eq (plist-get result :internal) t) ", not public") " › ") "")
            (file-name-nondirectory (concept-search--file result))
            (1+ (plist-get (concept-search--start result) :line))
            (if facts (concat " — " (mapconcat #'identity facts " · ")) ""))))

(defun concept-search--route (result)
  "Nil if the reasons of RESULT name its route already."
  (let ((route (plist-get result :route)))
    (and route (not (string-match-p (regexp-quote route) (plist-get result :why))) route)))

(defun concept-search--matched-line (result)
  "Nil on the line of the name of RESULT, where the signature says as much."
  (unless (= (plist-get (concept-search--start result) :line)
             (plist-get (plist-get (plist-get result :selectionRange) :start) :line))
    (plist-get result :matchText)))

(defun concept-search--start (result)
  (plist-get (or (plist-get result :matchRange) (plist-get result :selectionRange)) :start))

;; Newer versions of Eglot make this function public, under another name.
(defun concept-search--file (result)
  (funcall (if (fboundp 'eglot-uri-to-path) 'eglot-uri-to-path 'eglot--uri-to-path)
           (plist-get result :uri)))

(defun concept-search--choose (answer)
  "Let the user choose among the results of ANSWER.  The best is listed first."
  (let* ((rows (mapcar (lambda (result) (cons (concept-search--row result) result))
                       (plist-get answer :results)))
         (remarks (remove "" (list (if (eq (plist-get answer :early) t) "still indexing" "")
                                   (or (and rows (plist-get answer :doubt)) "")
                                   (plist-get answer :note))))
         (aside (if remarks (format " (%s)" (mapconcat #'identity remarks "; ")) ""))
         (table (lambda (text predicate action)
                  (if (eq action 'metadata)
                      '(metadata (display-sort-function . identity) (cycle-sort-function . identity))
                    (complete-with-action action rows text predicate)))))
    (unless rows (user-error "No results%s" aside))
    (let ((choice (minibuffer-with-setup-hook #'minibuffer-completion-help
                    (completing-read (format "Go to%s: " aside) table nil t nil nil (caar rows)))))
      (cdr (assoc choice rows)))))

(defun concept-search--ask (method params)
  "Send the request METHOD with PARAMS, and jump to the result that the user chooses."
  (let* ((server (concept-search--server))
         (answer (condition-case failure
                     (jsonrpc-request server method (append params '(:limit 30)) :deferred t)
                   (jsonrpc-error (user-error "%s" (alist-get 'jsonrpc-error-message (cddr failure))))))
         (result (concept-search--choose answer)))
    (xref-push-marker-stack)
    (find-file (concept-search--file result))
    (when (plist-get result :library)
      (setq buffer-read-only t
            concept-search--origin server))
    (goto-char (eglot--lsp-position-to-point (concept-search--start result)))))

(defun concept-search (query)
  "Jump to the code that answers QUERY, which is the region if that is active."
  (interactive (list (if (use-region-p)
                         (buffer-substring-no-properties (region-beginning) (region-end))
                       (read-string "Concept Search: "))))
  (deactivate-mark)
  (concept-search--ask :conceptSearch/search (list :query query)))

(defun concept-search-similar (start end &optional scope)
  "Jump to code like that from START to END: the region, or the method at point.
A prefix argument asks for the SCOPE."
  (interactive
   (append (if (use-region-p) (list (region-beginning) (region-end)) (list (point) (point)))
           (and current-prefix-arg
                (list (completing-read "Scope: " '("workspace" "libraries" "all") nil t nil nil "all")))))
  (concept-search--ask
   :conceptSearch/similar
   (append (eglot--TextDocumentIdentifier)
           (list :range (list :start (eglot--pos-to-lsp-position start) :end (eglot--pos-to-lsp-position end)))
           (and scope (list :scope scope)))))

;; The code action, which would otherwise ask the server to show a menu.
(cl-defmethod eglot-execute-command (_server (_command (eql conceptSearch.similar)) arguments)
  (let ((target (elt arguments 0)))
    (concept-search--ask :conceptSearch/similar
                         (list :uri (plist-get target :uri) :range (plist-get target :range)))))

(provide 'concept-search)
