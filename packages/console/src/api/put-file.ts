import { apiUrl, noAnswer, refusalIn } from './call.ts';

/** By XMLHttpRequest, because `fetch` does not tell how much of a body has been sent. */
export function putFile(path: string, file: File, signal: AbortSignal, onProgress: (bytes: number) => void) {
  return new Promise<void>((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    signal.addEventListener('abort', abort);
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onloadend = () => {
      signal.removeEventListener('abort', abort);
      if (request.status === 204) resolve();
      else reject(request.response ? refusalIn(request.response) : noAnswer());
    };
    request.responseType = 'json';
    request.open('PUT', apiUrl(path));
    request.send(file);
  });
}
