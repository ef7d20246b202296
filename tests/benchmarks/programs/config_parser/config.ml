type t = Flag of bool | Number of int | Text of string | Items of t list | Section of (string * t) list

let grammar =
  let open Parse in
  let token p = p <* many (satisfy "space" (fun c -> c = ' ' || c = '\n')) in
  let symbol c = token (char c) in
  let digit = satisfy "digit" (function '0' .. '9' -> true | _ -> false) in
  let number =
    let* first = digit in
    let* rest = many digit in
    return (Number (List.fold_left (fun n d -> (n * 10) + Char.code d - 48) 0 (first :: rest)))
  in
  let flag = keyword "true" *> return (Flag true) <|> keyword "false" *> return (Flag false) in
  let text = char '"' *> take_while (( <> ) '"') <* char '"' >>| fun s -> Text s in
  let name = token (take_while (fun c -> c >= 'a' && c <= 'z')) in
  fix (fun value ->
      let field =
        let* key = name <* symbol '=' in
        let* v = value in
        return (key, v)
      in
      let items = symbol '[' *> separated ~by:(symbol ',') value <* symbol ']' >>| fun l -> Items l in
      let section = symbol '{' *> separated ~by:(symbol ';') field <* symbol '}' >>| fun l -> Section l in
      token (flag <|> number <|> text) <|> items <|> section)

let of_string = Parse.run grammar

let rec weight = function
  | Flag b -> Bool.to_int b
  | Number n -> n
  | Text s -> String.length s
  | Items l -> List.fold_left (fun n v -> n + weight v) 0 l
  | Section l -> List.fold_left (fun n (k, v) -> n + String.length k + weight v) 0 l
