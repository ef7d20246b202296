let words text =
  String.map (function '\t' | '\r' -> ' ' | c -> c) text
  |> String.split_on_char ' '
  |> List.filter (( <> ) "")

let before mark text =
  match String.index_opt text mark with
  | Some at -> String.sub text 0 at
  | None -> text

let padding width text = String.make (max 0 (width - String.length text)) ' '
let pad_left width text = padding width text ^ text
let pad_right width text = text ^ padding width text
